import { hasStatus } from "../api/client";
import { useProgress } from "../api/progress";
import { Loaded } from "../ui/Loaded";
import { Login } from "./Login";
import { Shell } from "./Shell";

export function App() {
  const progress = useProgress();
  if (hasStatus(progress.error, 401)) return <Login />;
  if (progress.data) return <Shell />;
  return (
    <main className="gate">
      <title>scrape-assets</title>
      <Loaded query={progress}>{() => null}</Loaded>
    </main>
  );
}
