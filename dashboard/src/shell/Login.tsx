import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, ApiError, hasStatus } from "../api/client";
import { Button } from "../ui/Button";
import { Form } from "../ui/fields/Form";
import { TextField } from "../ui/fields/TextField";
import { Notice } from "../ui/Notice";
import { Brand } from "./Brand";

const WRONG = new ApiError(0, "", [{ field: "token", message: "That is not the token." }]);

async function logIn(token: string) {
  // Other characters cannot be sent in a header.
  if (!/^[ -~]+$/.test(token)) throw WRONG;
  const headers = { Authorization: `Bearer ${token}` };
  await answer(api.POST("/api/session", { headers })).catch((error) => {
    throw hasStatus(error, 401) ? WRONG : error;
  });
  location.reload();
}

export function Login() {
  const [token, setToken] = useState("");
  const login = useMutation({ mutationFn: logIn });
  return (
    <main className="gate">
      <title>Log in · scrape-assets</title>
      <Brand />
      <div className="card">
        <h1>Log in</h1>
        {new URLSearchParams(location.search).get("link") === "stale" && (
          <Notice tone="warn">That link is out of date.</Notice>
        )}
        <p className="muted">
          Open the link that <code>scrape-assets ui</code> printed last, or enter the token.
        </p>
        <Form
          error={login.error}
          onSubmit={() => login.mutate(token.trim())}
          buttons={
            <Button type="submit" look="primary" busy={login.isPending}>
              Log in
            </Button>
          }
        >
          <TextField
            label="Token"
            name="token"
            type="password"
            value={token}
            onChange={setToken}
            hint={
              <>
                The value of <code>SCRAPE_ASSETS_TOKEN</code>, or else the file <code>token</code>{" "}
                in the data folder.
              </>
            }
          />
        </Form>
      </div>
    </main>
  );
}
