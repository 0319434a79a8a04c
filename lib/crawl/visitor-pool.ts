import type { Visitor } from './visit';

/** Reuses visitors, because opening a tab costs more than most pages do. */
export class VisitorPool<Kind extends Visitor> {
  private readonly idle: Kind[] = [];
  readonly all = new Set<Kind>();

  constructor(private readonly create: () => Kind) {}

  acquire(): Kind {
    const visitor = this.idle.pop() ?? this.create();
    this.all.add(visitor);
    return visitor;
  }

  /** Keeps at most `size` visitors. */
  async release(visitor: Kind, size: number): Promise<void> {
    if (this.all.size <= size) return void this.idle.push(visitor);
    this.all.delete(visitor);
    await visitor.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((visitor) => visitor.close()));
  }
}
