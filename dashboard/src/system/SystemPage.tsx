import { Route, Switch } from "wouter";
import { NotFound } from "../shell/NotFound";
import { PageHeader } from "../ui/PageHeader";
import { Tabs } from "../ui/Tabs";
import { AuditTab } from "./AuditTab";
import { HealthTab } from "./HealthTab";
import { LogTab } from "./LogTab";
import { MachineSettingsTab } from "./MachineSettingsTab";

const TABS = {
  Health: "/system",
  Log: "/system/logs",
  Audit: "/system/audit",
  Settings: "/system/settings",
};

export function SystemPage() {
  return (
    <>
      <PageHeader title="System">The machine that runs your campaigns.</PageHeader>
      <Tabs label="System" tabs={TABS} />
      <Switch>
        <Route path={TABS.Health} component={HealthTab} />
        <Route path={TABS.Log} component={LogTab} />
        <Route path={TABS.Audit} component={AuditTab} />
        <Route path={TABS.Settings} component={MachineSettingsTab} />
        <Route component={NotFound} />
      </Switch>
    </>
  );
}
