import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../scrape_assets/dashboard/static",
    emptyOutDir: true,
    target: ["chrome123", "firefox120", "safari17.5"],
    // The Content-Security-Policy allows no font in a data: URL.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
    rolldownOptions: {
      checks: { moduleLevelDirective: false },
      // The built files are committed, and the libraries change less often than our code.
      output: { codeSplitting: { groups: [{ name: "libraries", test: /node_modules/ }] } },
    },
  },
  server: {
    // The API refuses a request whose Origin is not its Host, so both stay as the browser sent them.
    proxy: { "/api": { target: "http://127.0.0.1:8480", ws: true, changeOrigin: false } },
  },
});
