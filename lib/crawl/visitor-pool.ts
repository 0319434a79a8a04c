import type { Visitor } from './visit';

/** Reuses visitors, because opening a tab costs more than most pages do. */
export class VisitorPool {
  private readonly idle: Visitor[] = [];
  readonly all = new Set<Visitor>();

  constructor(private readonly create: () => Visitor) {}

  acquire(): Visitor {
    const visitor = this.idle.pop() ?? this.create();
    this.all.add(visitor);
    return visitor;
  }

  /** Keeps at most `size` visitors. */
  async release(visitor: Visitor, size: number): Promise<void> {
    if (this.all.size <= size) return void this.idle.push(visitor);
    this.all.delete(visitor);
    await visitor.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((visitor) => visitor.close()));
  }
}
