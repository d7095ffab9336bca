// The row of files, the buttons that act on one, and the list of errors.

import { button, element, find } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { isError } from "./language.ts";
import { isPath } from "./paths.ts";
import type { Diagnostic } from "./protocol.ts";

const MOST_LISTED = 50;

export class FileBar {
  private diagnostics = new Map<string, Diagnostic[]>();

  constructor(private readonly editor: Editor) {
    find("#format").onclick = () => editor.format();
    find("#add").onclick = () => this.askName("", (path) => editor.add(path, this.opening(path)));
    find("#rename").onclick = () => this.askName(editor.path, (path) => editor.rename(path));
    find("#remove").onclick = () => confirm(`Remove ${editor.path}?`) && editor.remove();
    find("#download").onclick = () => {
      const href = URL.createObjectURL(new Blob([editor.text], { type: "application/octet-stream" }));
      Object.assign(element("a", ""), { href, download: editor.path.split("/").at(-1) }).click();
      URL.revokeObjectURL(href);
    };
  }

  setDiagnostics(diagnostics: Map<string, Diagnostic[]>): void {
    this.diagnostics = diagnostics;
    const all = [...diagnostics].flatMap(([file, own]) => own.map((diagnostic) => ({ file, diagnostic })));
    all.sort((first, second) => first.diagnostic.severity - second.diagnostic.severity);
    const rows = all.slice(0, MOST_LISTED).map(({ file, diagnostic }) => {
      const [{ line, character }, kind] = [diagnostic.range.start, isError(diagnostic) ? "error" : "warning"];
      const words = [element("code", "", `${file}:${line + 1}`), `${kind}: ${diagnostic.message}`];
      return element("li", kind, button("place", () => this.editor.visit(file, line + 1, character), ...words));
    });
    find("#problems").replaceChildren(...rows);
    this.refresh();
  }

  refresh(): void {
    const [{ files, path }, row] = [this.editor, find("#files")];
    // The buttons that are there stay, and so does the focus.
    if (row.children.length !== files.length) row.replaceChildren(...files.map(() => element("button", "")));
    files.forEach(([own], index) => {
      const className = this.diagnostics.get(own)?.some(isError) ? "faulty" : "";
      const onclick = (): void => this.editor.show(own);
      Object.assign(row.children[index] as Element, { className, onclick, textContent: own, ariaCurrent: String(own === path) });
    });
    find<HTMLButtonElement>("#remove").disabled = files.length === 1;
    this.editor.mark(this.diagnostics.get(path) ?? []);
  }

  /** What a new file starts with. */
  private opening(path: string): string {
    const catalog = this.editor.files.find(([own]) => own.endsWith(".ledger"))?.[0];
    return catalog && /^[^/]+\.play$/.test(path) ? `catalog ${/\s/.test(catalog) ? `"${catalog}"` : catalog}\n\n` : "";
  }

  private askName(old: string, use: (path: string) => void): void {
    const [dialog, input] = [find<HTMLDialogElement>("#naming"), find<HTMLInputElement>("#name")];
    const mistake = (path: string): string => {
      if (path !== old && this.editor.has(path)) return "Another file has that name.";
      const isKnown = isPath(path) && /.\.(ledger|play|csv|tsv|txt)$/i.test(path);
      return isKnown ? "" : "Write a name such as heroes.ledger, fights.play, items.csv or yard.txt.";
    };
    input.oninput = () => input.setCustomValidity(mistake(input.value.trim()));
    input.value = old;
    input.setCustomValidity("");
    dialog.onclose = () => dialog.returnValue === "ok" && input.value.trim() !== old && use(input.value.trim());
    dialog.returnValue = "";
    dialog.showModal();
  }
}
