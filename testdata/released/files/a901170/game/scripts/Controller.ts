enum Gait { Still, Running }

export class Controller {
  gait: Gait = Gait.Still;
  constructor(private readonly pace: number = 4.5) {}

  update(api: any, dt: number): void {
    this.gait = api.move(this.pace * dt) ? Gait.Running : Gait.Still;
    if (api.tapped()) api.play("jump");
    if (this.gait === Gait.Running) api.play("step" + api.foot());
  }
}
