// Which project is open: an example, a link or the user's own. The first edit to either of the others makes a copy that is theirs.

import { announce, element, find, report } from "./dom.ts";
import { filesOf, fragmentOf, PREFIX } from "./link.ts";
import type { Files } from "./protocol.ts";
import * as storage from "./storage.ts";

export interface Example { group: string; title: string; files: Files }
/** Only the user's own has been `edited`. */
interface Project { key: string; title: string; files: Files; edited?: number }

const LINK = "link";
const isSame = (first: Files, second: Files): boolean => JSON.stringify(first) === JSON.stringify(second);

export class Projects {
  private readonly select = find<HTMLSelectElement>("#projects");
  private readonly examples: (Example & Project)[];
  private current: Project;
  /** The latest link, which stays in the list until the page is left. */
  private linked?: Project;
  private isKept = true;

  constructor(examples: Example[], private readonly onOpen: (files: Files) => void) {
    this.examples = examples.map((example) => ({ ...example, key: `example:${example.title}` }));
    this.current = this.named(storage.lastOpened());
    this.select.onchange = () => this.leaveFor(this.named(this.select.value));
    find("#share").onclick = () => void this.share().catch(report(announce));
    find("#forget").onclick = () => this.forget();
    addEventListener("hashchange", () => void this.start());
    addEventListener("storage", () => {
      // Another tab may have deleted what this one shows.
      if (this.current.edited !== undefined && !storage.read(this.current.key)) this.isKept = false;
      this.list();
    });
    addEventListener("beforeunload", (event) => this.isKept || event.preventDefault());
  }

  /** Opens the link that the address holds, or else what was open last. */
  async start(): Promise<void> {
    const isLink = location.hash.startsWith(PREFIX);
    const files = isLink ? await filesOf(location.hash) : undefined;
    const own = files && storage.allWork().find((work) => isSame(work.files, files));
    if (files && !own) this.linked = { key: LINK, title: "From a link", files };
    if (this.mayLeave()) this.open(own ?? (files && this.linked) ?? this.current);
    if (isLink && !files) announce("That link is damaged or too large. It may have been cut short.");
  }

  /** Keeps the files as they now are. */
  edit(files: Files): void {
    const old = this.current;
    // What another tab has changed since stays as that left it.
    const stored = old.edited === undefined ? undefined : storage.read(old.key);
    const isOwn = old.edited !== undefined && (!stored || !this.isKept || stored.edited === old.edited);
    const work = { key: isOwn ? old.key : storage.newKey(), title: old.title, files, edited: Date.now() };
    this.current = work;
    this.isKept = storage.keep(work);
    announce(this.isKept ? "" : "This browser won't keep your work. Copy a link to it before you leave.");
    this.dropLink();
    storage.setLastOpened(work.key);
    if (!isOwn) this.list();
  }

  private named(key?: string): Project {
    const known = [this.linked, ...this.examples].find((own) => own && own.key === key) ?? storage.read(key ?? "");
    return known ?? (this.examples[0] as Project);
  }

  private mayLeave(): boolean {
    return this.isKept || confirm("Your changes couldn't be kept. Leave them?");
  }

  private leaveFor(project: Project): void {
    if (!this.mayLeave()) return this.list();
    this.dropLink();
    this.open(project);
  }

  private open(project: Project): void {
    [this.current, this.isKept] = [project, true];
    if (project.key !== LINK) storage.setLastOpened(project.key);
    announce("");
    this.list();
    this.onOpen(project.files);
  }

  /** A reload would open it again. */
  private dropLink(): void {
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  }

  private list(): void {
    const groups = new Map<string, HTMLOptGroupElement>();
    const add = (label: string, { key, title, edited }: Project): void => {
      if (!groups.has(label)) groups.set(label, Object.assign(element("optgroup", ""), { label }));
      const time = edited && new Date(edited).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      groups.get(label)?.append(new Option(time ? `${title}, edited ${time}` : title, key));
    };
    const work = storage.allWork();
    if (this.linked) add("Not kept", this.linked);
    if (this.current.edited !== undefined && !work.some(({ key }) => key === this.current.key)) add("Not kept", this.current);
    work.forEach((own) => add("Your work", own));
    this.examples.forEach((example) => add(example.group, example));
    this.select.replaceChildren(...groups.values());
    this.select.value = this.current.key;
    find("#forget").hidden = this.current.edited === undefined;
  }

  private async share(): Promise<void> {
    history.replaceState(null, "", await fragmentOf(this.current.files));
    try {
      await navigator.clipboard.writeText(location.href);
      announce("The link is copied. It holds all the files.");
    } catch {
      announce("The link is in the address bar. It holds all the files.");
    }
  }

  private forget(): void {
    if (!confirm(`Delete your work on “${this.current.title}”?`)) return;
    // What another tab has written since is not what this one shows.
    if (storage.read(this.current.key)?.edited === this.current.edited) storage.forget(this.current.key);
    this.dropLink();
    this.open(this.named());
    this.select.focus();
  }
}
