import type { VNode } from 'preact';
import { Checkbox } from '../controls/field';
import type { PlanForm } from './use-plan-form';

export function ManualSwitch({ form }: { form: PlanForm }): VNode {
  return (
    <Checkbox
      label="Manual capture"
      help="You browse, and each distinct state is kept. Off: Dragline follows the links itself."
      checked={form.plan.manual}
      onChange={(manual) => form.change({ manual })}
    />
  );
}
