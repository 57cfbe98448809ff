import { useEffect, useRef } from "react";
import { Route, Switch, useLocation } from "wouter";
import { useFollowProgress, useProgress } from "../api/progress";
import { CampaignPage } from "../campaigns/CampaignPage";
import { CampaignsPage } from "../campaigns/CampaignsPage";
import { NewCampaignPage } from "../form/NewCampaignPage";
import { AlertsPage } from "../system/AlertsPage";
import { DaemonNotice } from "../system/DaemonNotice";
import { useReturnToDagster } from "../system/DagsterLink";
import { SuppressionsPage } from "../system/SuppressionsPage";
import { SystemPage } from "../system/SystemPage";
import { Notice } from "../ui/Notice";
import { Toast } from "../ui/Toast";
import { Crash } from "./Crash";
import { NotFound } from "./NotFound";
import { Sidebar } from "./Sidebar";

export function Shell() {
  useFollowProgress();
  useReturnToDagster();
  const { error } = useProgress();
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    scrollTo(0, 0);
    // The link that led here may have gone with its page.
    if (document.activeElement === document.body) main.current!.focus();
  }, [path]);

  return (
    <div className="shell">
      <a className="skip button" href="#main">
        Skip to content
      </a>
      <Sidebar />
      <main id="main" ref={main} tabIndex={-1} className="stack">
        {error && <Notice tone="bad">{error.message} Reconnecting…</Notice>}
        {!error && <DaemonNotice always={path === "/system"} />}
        <Crash path={path}>
          <Switch>
            <Route path="/" component={CampaignsPage} />
            <Route path="/new" component={NewCampaignPage} />
            <Route path="/campaigns/:name/:tab?">
              {({ name, tab }) => <CampaignPage key={name} name={name} tab={tab} />}
            </Route>
            <Route path="/alerts" component={AlertsPage} />
            <Route path="/suppressed" component={SuppressionsPage} />
            <Route path="/system/:tab?" component={SystemPage} />
            <Route component={NotFound} />
          </Switch>
        </Crash>
      </main>
      <Toast />
    </div>
  );
}
