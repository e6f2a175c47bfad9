import { award } from "score";

export function onTrigger(api: any, params: { value: number }): void {
  award(params.value);
  api.burst("sparks");
}
