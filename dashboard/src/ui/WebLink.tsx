import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";

function webAddress(text: string) {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : null;
  // "https://bank.example@evil.example" reads as one site and leads to another.
  return url && !url.username && !url.password ? url : null;
}

interface Props {
  url: string;
  className?: string;
  children?: ReactNode;
}

/** The only way that text from outside becomes a link. Anything but http(s) stays text. */
export function WebLink({ url, className, children }: Props) {
  const address = webAddress(url);
  if (!address) return <bdi>{children ?? url}</bdi>;
  return (
    <a href={address.href} className={className} target="_blank" rel="noopener noreferrer">
      {children ?? address.href.replace(/^https?:\/\/|\/$/g, "")}
      <ArrowUpRight className="outward" />
    </a>
  );
}
