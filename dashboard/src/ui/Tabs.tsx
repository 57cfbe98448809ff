import { useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";

export function Tabs({ label, tabs }: { label: string; tabs: Record<string, string> }) {
  const [path] = useLocation();
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    ref
      .current!.querySelector("[aria-current]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [path]);
  return (
    <nav ref={ref} className="tabs" aria-label={label}>
      {Object.entries(tabs).map(([title, href]) => (
        <Link key={href} href={href} aria-current={href === path ? "page" : undefined}>
          {title}
        </Link>
      ))}
    </nav>
  );
}
