import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";

interface Props {
  path: string;
  children: ReactNode;
}

/** Keeps a page that fails to draw from taking the navigation with it. */
export class Crash extends Component<Props> {
  state = { hasCrashed: false };

  static getDerivedStateFromError = () => ({ hasCrashed: true });

  componentDidUpdate(before: Props) {
    if (before.path !== this.props.path) this.setState({ hasCrashed: false });
  }

  render() {
    if (!this.state.hasCrashed) return this.props.children;
    return (
      <Notice tone="bad" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        This page could not be shown. Your campaigns and their runs are not affected.
      </Notice>
    );
  }
}
