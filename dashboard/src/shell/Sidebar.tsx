import { Activity, Bell, BookOpen, Layers, LogOut, ShieldBan, Workflow } from "lucide-react";
import { Link, useLocation } from "wouter";
import { answer, api } from "../api/client";
import { useProgress } from "../api/progress";
import { DagsterLink } from "../system/DagsterLink";
import { toast } from "../ui/Toast";
import { unlessUnsaved } from "../ui/unsaved";
import { Brand } from "./Brand";

const SECTIONS = [
  { title: "Campaigns", href: "/", icon: Layers, paths: /^\/($|new|campaigns)/ },
  { title: "Alerts", href: "/alerts", icon: Bell, paths: /^\/alerts/ },
  { title: "Suppressed", href: "/suppressed", icon: ShieldBan, paths: /^\/suppressed/ },
  { title: "System", href: "/system", icon: Activity, paths: /^\/system/ },
];

const logOut = () => answer(api.DELETE("/api/session")).then(() => location.assign("/"), toast);

export function Sidebar() {
  const [path] = useLocation();
  const campaigns = useProgress().data?.campaigns ?? [];
  const alerts = campaigns.reduce((sum, each) => sum + each.open_alerts, 0);
  return (
    <header className="sidebar">
      <Brand />
      <nav aria-label="Main">
        {SECTIONS.map(({ title, href, icon: Icon, paths }) => (
          <Link key={href} href={href} aria-current={paths.test(path) ? "page" : undefined}>
            <Icon />
            {title}
            {href === "/alerts" && alerts > 0 && <span className="tally">{alerts}</span>}
          </Link>
        ))}
      </nav>
      <div className="sidebar-foot">
        <DagsterLink>
          <Workflow />
          Dagster
        </DagsterLink>
        <a href="/api/docs" target="_blank">
          <BookOpen />
          API reference
        </a>
        <button type="button" onClick={() => unlessUnsaved("log out", logOut)}>
          <LogOut />
          Log out
        </button>
      </div>
    </header>
  );
}
