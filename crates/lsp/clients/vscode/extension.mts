import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const [command = "kennel", ...args] = workspace.getConfiguration("kennel").get<string[]>("command", []);
  const documentSelector = [{ language: "kennel" }, { language: "kennel-scenario" }, { scheme: "file", pattern: "**/pack.toml" }];
  const client = new LanguageClient("kennel", { command, args }, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
}
