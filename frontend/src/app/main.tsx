import "@mantine/core/styles.css";
import "@mantine/charts/styles.css";
import "@mantine/dropzone/styles.css";
import "@mantine/notifications/styles.css";
import "./touch.css";

import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";

import { isClientError } from "@/api/client";
import { KindsContext } from "@/shared/kinds";

import { KINDS } from "./kinds";
import { router } from "./router";
import { cssVariables, theme } from "./theme";

const queryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this very machine, so the browser's idea of "offline" means nothing.
    queries: { networkMode: "always", retry: (count, error) => count < 2 && !isClientError(error) },
    mutations: { networkMode: "always" },
  },
});

// The content security policy admits only style elements that carry the page's nonce. The library
// that locks scrolling behind a dialog looks for it under webpack's name.
const nonce = document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? "";
Object.assign(window, { __webpack_nonce__: nonce });

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <MantineProvider
      theme={theme}
      cssVariablesResolver={cssVariables}
      forceColorScheme="dark"
      getStyleNonce={() => nonce}
    >
      <Notifications />
      <QueryClientProvider client={queryClient}>
        <KindsContext value={KINDS}>
          <RouterProvider router={router} />
        </KindsContext>
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
