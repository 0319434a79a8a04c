import type { VNode } from 'preact';
import type { Schedule } from '../../lib/store/records';
import { asLocal } from '../../lib/text/local-time';
import { nextTime, PERIOD_LABELS } from '../../lib/workflow/schedule';
import { Field } from '../controls/field';

/** First due one period from this minute. */
export function newSchedule(every: Schedule['every']): Schedule {
  return { every, nextAt: nextTime({ every, nextAt: new Date().setSeconds(0, 0) }, Date.now()) };
}

function localDateTime(at: number): string {
  if (Number.isNaN(at)) return '';
  return asLocal(at).toISOString().slice(0, 16);
}

interface ScheduleFieldsProps {
  schedule?: Schedule;
  onChange(schedule: Schedule | undefined): void;
}

export function ScheduleFields({ schedule, onChange }: ScheduleFieldsProps): VNode {
  return (
    <div class="fields">
      <Field
        label="Schedule"
        help="Runs while the browser is open. A missed one runs once at the next start."
      >
        {(control) => (
          <select
            {...control}
            value={schedule?.every ?? ''}
            onChange={({ currentTarget: { value } }) =>
              onChange(value ? newSchedule(value as Schedule['every']) : undefined)
            }
          >
            <option value="">None</option>
            {Object.entries(PERIOD_LABELS).map(([every, label]) => (
              <option key={every} value={every}>
                {label}
              </option>
            ))}
          </select>
        )}
      </Field>
      {schedule && (
        <Field
          label="Next run"
          help={schedule.nextAt < Date.now() && 'That is past, so it runs when saved.'}
        >
          {(control) => (
            <input
              {...control}
              key={schedule.every}
              type="datetime-local"
              max="9999-12-31T23:59"
              defaultValue={localDateTime(schedule.nextAt)}
              onInput={({ currentTarget }) =>
                onChange({ ...schedule, nextAt: new Date(currentTarget.value).getTime() })
              }
            />
          )}
        </Field>
      )}
    </div>
  );
}
