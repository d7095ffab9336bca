// Starts `ledger lsp`, which does everything but the first colouring.

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** A release has this, and a package that was built by hand doesn't. */
const OWN_SERVER = join(__dirname, "../server", process.platform === "win32" ? "ledger.exe" : "ledger");

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("ledgerRules.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("ledgerRules.command")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}

async function restart(): Promise<void> {
  await deactivate();
  if (!vscode.workspace.isTrusted) {
    return;
  }
  const chosen = vscode.workspace.getConfiguration("ledgerRules").get<string>("command");
  const command = chosen || (existsSync(OWN_SERVER) ? OWN_SERVER : "ledger");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "ledger-rules" }));
  client = new LanguageClient("ledgerRules", "Ledger rules", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Can't run "${command} lsp". Install Ledger, or put the command's full path in the setting ledgerRules.command.`,
    );
  }
}
