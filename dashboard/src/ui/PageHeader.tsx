import type { ReactNode } from "react";

interface Props {
  title: string;
  badge?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, badge, actions, children }: Props) {
  return (
    <header className="page-header">
      <title>{`${title} · scrape-assets`}</title>
      <div className="grow">
        <div className="row">
          <h1>{title}</h1>
          {badge}
        </div>
        <p className="muted">{children}</p>
      </div>
      {actions && <div className="row">{actions}</div>}
    </header>
  );
}
