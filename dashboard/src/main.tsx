import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { cache } from "./api/cache";
import { App } from "./shell/App";
import { guardNavigation } from "./ui/unsaved";

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <Router aroundNav={guardNavigation}>
        <App />
      </Router>
    </QueryClientProvider>
  </StrictMode>,
);
