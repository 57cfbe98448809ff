import { Download } from "lucide-react";
import { useState, type ComponentType } from "react";
import { useLive } from "../api/progress";
import type { CampaignDetail, CampaignKind } from "../api/schema";
import { ItemsTab } from "../catalogue/ItemsTab";
import { ExportDialog } from "../exports/ExportDialog";
import { ExportsTab } from "../exports/ExportsTab";
import { SettingsTab } from "../form/SettingsTab";
import { LeadsTab } from "../leads/LeadsTab";
import { ReviewTab } from "../leads/ReviewTab";
import { OutdatedNotice } from "../overview/OutdatedNotice";
import { OverviewTab } from "../overview/OverviewTab";
import { RunsTab } from "../runs/RunsTab";
import { NotFound } from "../shell/NotFound";
import { describeSchedule } from "../text/cron";
import { joined } from "../text/format";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { PageHeader } from "../ui/PageHeader";
import { Tabs } from "../ui/Tabs";
import { When } from "../ui/When";
import { Controls } from "./Controls";
import { NextRun } from "./NextRun";
import { StatusBadge } from "./StatusBadge";
import { StoppedSchedule } from "./StoppedSchedule";

type Tab = [path: string, title: string, ComponentType<{ campaign: CampaignDetail }>];

const RESULT_TABS: Record<CampaignKind, Tab[]> = {
  leads: [
    ["leads", "Leads", LeadsTab],
    ["duplicates", "Duplicates", ReviewTab],
  ],
  catalogue: [["items", "Items", ItemsTab]],
};

const tabsOf = (kind: CampaignKind): Tab[] => [
  ["", "Overview", OverviewTab],
  ...RESULT_TABS[kind],
  ["exports", "Exports", ExportsTab],
  ["runs", "Runs", RunsTab],
  ["settings", "Settings", SettingsTab],
];

export function CampaignView({ stored, tab }: { stored: CampaignDetail; tab: string }) {
  const campaign = useLive(stored);
  const { name, schedule, next_run_at } = campaign;
  const [isExporting, setExporting] = useState(false);
  const tabs = tabsOf(campaign.kind);
  const Content = tabs.find(([path]) => path === tab)?.[2] ?? NotFound;
  const links = tabs.map(([path, title]) => [title, joined(["/campaigns", name, path], "/")]);
  return (
    <>
      <PageHeader
        title={name}
        badge={
          <span role="status" aria-label="Status">
            <StatusBadge status={campaign.status} />
          </span>
        }
        actions={
          <>
            {campaign.quality && (
              <Button look="primary" icon={Download} onClick={() => setExporting(true)}>
                Export
              </Button>
            )}
            <Controls campaign={campaign} />
          </>
        }
      >
        {joined([campaign.sources.join("; "), schedule && describeSchedule(schedule)])}
        {next_run_at && (
          <>
            {" · next run "}
            <NextRun campaign={campaign} />, <When at={next_run_at} />
          </>
        )}
      </PageHeader>
      <Tabs label="Campaign" tabs={Object.fromEntries(links)} />
      {campaign.problem && <Notice tone="bad">{campaign.problem}</Notice>}
      <StoppedSchedule campaign={campaign} />
      {tab !== "settings" && <OutdatedNotice campaign={campaign} />}
      <Content campaign={campaign} />
      {isExporting && <ExportDialog campaign={campaign} onClose={() => setExporting(false)} />}
    </>
  );
}
