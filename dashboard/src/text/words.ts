/** The API's codes, in plain words. */
import type {
  AlertKind,
  CampaignKind,
  CampaignStatus,
  Change,
  EmailStatus,
  SiteMatch,
  SiteStatus,
} from "../api/schema";
import { count, spelled } from "./format";

export type Tone = "neutral" | "good" | "busy" | "warn" | "bad";

/** For codes that the spec leaves open. test_wording.py holds these lists to the pipeline's. */
const wording = (words: Record<string, string>) => (code: string) =>
  Object.hasOwn(words, code) ? words[code]! : spelled(code);

export const STATUSES: Record<CampaignStatus, [string, Tone]> = {
  new: ["Not run yet", "neutral"],
  queued: ["Queued", "busy"],
  starting: ["Starting", "busy"],
  running: ["Running", "busy"],
  stopping: ["Stopping", "busy"],
  paused: ["Paused", "warn"],
  succeeded: ["Finished", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "neutral"],
  interrupted: ["Interrupted", "warn"],
};

export const ROW_NOUNS: Record<CampaignKind, string> = { leads: "lead", catalogue: "item" };

export const isActive = (status: CampaignStatus) => STATUSES[status][1] === "busy";

export const EMAIL_STATUSES: Record<EmailStatus, [string, Tone]> = {
  mailbox_verified: ["Mailbox verified", "good"],
  domain_accepts_mail: ["Domain accepts mail", "good"],
  unknown: ["Not confirmed", "warn"],
  no_mail: ["Takes no mail", "bad"],
  disposable: ["Throwaway inbox", "bad"],
  invalid: ["Invalid", "bad"],
};

export const SITE_STATUSES: Record<SiteStatus, string> = {
  ok: "Read",
  no_website: "No website",
  social: "Social page or directory",
  dead: "Site is gone",
  parked: "Parked, or a host's notice",
  robots_denied: "Closed by robots.txt",
  blocked: "Blocked the crawler",
  timeout: "Timed out",
  http_error: "Answered with an error",
  too_large: "Page too large",
  unsafe_address: "Not a public address",
  not_crawled: "Not crawled",
  unrelated: "Somebody else's site",
};
export const siteStatus = wording(SITE_STATUSES);

export const SITE_MATCHES: Record<SiteMatch, [string, Tone]> = {
  confirmed: ["The business's own site", "good"],
  unconfirmed: ["Not confirmed as its site", "warn"],
  hosted: ["Its page on another's site", "neutral"],
  unrelated: ["Somebody else's site", "bad"],
};

export const NO_EMAIL_REASONS = {
  none_published: "The site shows no address",
  form_only: "Only a contact form",
  site_not_read: "The site could not be read",
  site_unrelated: "The site is somebody else's",
  contact_page_not_read: "A likely page was not read",
  needs_rendering: "The site needs a browser",
  no_website: "No website",
  social_only: "Only a social page",
  not_crawled: "Not crawled yet",
  undeliverable: "Its address takes no mail",
  third_party_only: "Only other people's addresses",
  other_branch_only: "Only other branches' addresses",
  forgotten: "Erased on request",
  expired: "Erased for its age",
  bounced: "Its address bounced",
  removed: "Removed by you",
  suppressed: "Its address is suppressed",
};
export const noEmailReason = wording(NO_EMAIL_REASONS);

export const emailChoice = wording({
  own_branch: "This branch's own address",
  own_domain: "At the site's own domain",
  sister_domain: "At a domain that spells the business's name",
  in_listing: "Came with the listing",
  carries_name: "Spells the business's name",
  free_mail: "A free-mail address that the site presents",
  given_as_contact: "Given by the site as its contact",
  given_by_user: "Your correction",
  next_best: "The best that has not bounced",
  bounced: "It bounced",
  outranked: "The business's, but another is better",
  undeliverable: "The business's, but mail would not arrive",
  another_branch: "Serves another branch",
  unrelated_domain: "Nothing ties its domain to the business",
  not_given_as_contact: "Not given as the business's contact",
  site_owners: "Belongs to whoever runs the site, not to the business",
  one_of_many: "One of many in a list",
  placeholder: "A pattern or a sample, not a real address",
  third_party_adviser: "An outside adviser's, such as an insurer or a press agency",
  third_party_author: "A reviewer's, an author's or a brand's",
  third_party_designer: "The web designer's",
  third_party_host: "The web host's",
  third_party_photographer: "A photographer's",
  third_party_platform: "A platform's, such as a site builder or a booking service",
  third_party_regulator: "A regulator's",
  third_party_visitor: "A visitor's, in a comment",
});

export const foundAs = wording({
  mailto: "A mail link",
  json_ld: "Structured data (JSON-LD)",
  microdata: "Structured data (microdata)",
  hcard: "Structured data (hCard)",
  entities: "Text in HTML entities",
  text: "Plain text",
  split_markup: "Text split by markup",
  embedded_json: "A script's data",
  attribute: "An element's attribute",
  cloudflare: "Disguised by Cloudflare",
  joomla: "Disguised by Joomla",
  typo3: "Disguised by TYPO3",
  script_cipher: "Enciphered in a script",
  concatenation: "Pieces that a script joins",
  character_codes: "Character codes in a script",
  base64: "Encoded as Base64",
  rot13: "Encoded as ROT13",
  data_attributes: "Pieces in an element's attributes",
  style_sheet: "Text that a style sheet adds",
  full_width: "Full-width characters",
  spelled: "Spelled out, as with [at]",
  decoy_text: "Text with a decoy in it",
  reversed: "Text written backwards",
  spelled_bare: "Spelled out in words",
});

export const verdictReason = wording({
  mailbox_accepted: "The mail server took this recipient",
  mx: "The domain names a mail server",
  implicit_mx: "The domain has an address, but names no mail server",
  not_blocklisted: "The domain takes mail, and is not on the blocklist",
  catch_all: "The mail server takes any recipient",
  not_checked: "Not checked, since the run was offline",
  dns_timeout: "DNS did not answer",
  dns_failure: "DNS answered with an error",
  greylisted: "The mail server said to try later",
  probe_refused: "The mail server refused the check, not the recipient",
  probe_inconclusive: "The mail server refused the recipient without saying why",
  recipient_denied: "The mail server denied every recipient that it was offered",
  server_unreachable: "The mail server could not be reached",
  unsafe_server: "The mail server's address is not public",
  no_such_domain: "The domain does not exist",
  null_mx: "The domain declares that it takes no mail",
  no_mail_server: "The domain has no mail server",
  no_such_mailbox: "The mail server says that there is no such recipient",
  disposable_domain: "The domain is a throwaway-inbox service",
  disposable_mx: "Its mail goes to a throwaway-inbox service",
  bad_syntax: "The address is malformed",
  blocklisted: "The domain is on the blocklist",
});

export const stageName = wording({
  raw_listings: "Reading listings",
  contact_pages: "Crawling sites",
  extracted_emails: "Extracting contacts",
  validated_leads: "Validating emails",
  deduplicated_leads: "Merging duplicates",
  lead_exports: "Writing exports",
  catalog_items: "Harvesting items",
  quality_marts: "Measuring quality",
});

const leftOutReason = wording({
  suppressed: "suppressed",
  closed: "closed for good",
  no_solicitation: "refusing unasked offers",
  duplicates: "already in another campaign or the CRM",
  old_search: "from a search that has changed",
  filtered: "not matching the filters",
  exported_before: "exported before",
  folded: "folded into a row with the same email",
  past_limit: "past the limit",
  gone: "merged, dropped or changed since",
});

export const describeLeftOut = (leftOut: Record<string, number>) =>
  Object.entries(leftOut)
    .map(([reason, leads]) => `${count(leads)} ${leftOutReason(reason)}`)
    .join(", ");

export const CHANGES: Record<Change, [string, Tone]> = {
  new: ["New", "good"],
  email_found: ["Gained an email", "good"],
  email_changed: ["Changed email", "busy"],
  email_lost: ["Lost an email", "warn"],
  closed: ["Closed", "warn"],
  site_lost: ["Lost a website", "warn"],
  unlisted: ["No longer listed", "neutral"],
};

export const ALERT_KINDS: Record<AlertKind, string> = {
  run_failed: "Run failed",
  check_failed: "Quality check failed",
  block_rate: "Many sites block the crawler",
  success_rate: "Few sites could be read",
  yield_collapse: "Yield has collapsed",
  broken_schedule: "Schedule cannot fire",
};
