import type { BridgeCalls } from '../lib/bridge/calls';
import { InputError } from '../lib/protocol/input-error';
import type { CommandName, ReplyOf, RequestOf } from '../lib/protocol/messages';

export interface BridgeRequest {
  name: keyof BridgeCalls;
  args: unknown[];
}

export type BridgeReply = { value?: unknown } | { error: string; isInputError: boolean };

/** Carries a request to the extension's bridge page: directly, or by way of another command. */
export type Carrier = (request: BridgeRequest) => Promise<BridgeReply>;

/** The command's end of the bridge page. */
export class Bridge {
  constructor(readonly carry: Carrier) {}

  async call<Name extends keyof BridgeCalls>(
    name: Name,
    ...args: Parameters<BridgeCalls[Name]>
  ): Promise<Awaited<ReturnType<BridgeCalls[Name]>>> {
    const reply = await this.carry({ name, args });
    if ('error' in reply) throw new (reply.isInputError ? InputError : Error)(reply.error);
    return reply.value as Awaited<ReturnType<BridgeCalls[Name]>>;
  }

  send<Name extends CommandName>(
    command: Name,
    ...request: RequestOf<Name>
  ): Promise<ReplyOf<Name>> {
    return this.call('send', command, ...(request as [unknown?])) as Promise<ReplyOf<Name>>;
  }
}
