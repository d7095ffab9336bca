// A worker that can be stopped at any moment, and starts again when it is next asked.

import type { Calls, Files, Reply, Request } from "./protocol.ts";

/** What is thrown at those who were waiting for a runner that was stopped. */
export class Stopped extends Error {}

export class Runner {
  private worker?: Worker;
  private files?: Files;
  private waiting: { resolve(answer: string): void; reject(error: Error): void }[] = [];

  constructor(private readonly module: WebAssembly.Module) {}

  async ask<C extends keyof Calls>(files: Files, call: C, ...values: Parameters<Calls[C]>): Promise<ReturnType<Calls[C]>> {
    const request: Request = { call, values };
    if (!this.worker) [this.worker, request.module] = [this.start(), this.module];
    if (this.files !== files) request.files = this.files = files;
    this.worker.postMessage(request);
    return JSON.parse(await new Promise<string>((resolve, reject) => this.waiting.push({ resolve, reject })));
  }

  /** An idle worker is kept. */
  stop(): void {
    if (this.waiting.length > 0) this.end(new Stopped());
  }

  private start(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onerror = () => this.end(new Error("A part of the playground didn't load. Try reloading the page."));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("answer" in data) return this.waiting.shift()?.resolve(data.answer);
      console.error(data.error);
      this.end(new Error("This was too much for the browser. The `ledger` command may manage it."));
    };
    return worker;
  }

  private end(why: Error): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = this.files = undefined;
    this.waiting.splice(0).forEach((waiter) => waiter.reject(why));
  }
}
