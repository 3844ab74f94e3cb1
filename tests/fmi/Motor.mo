model Motor "A DC motor with a brake, which has an event and a value of each type"
  model Shaft
    parameter Real J = 0.01;
    output Real w(start = 0, fixed = true);
  end Shaft;
  Shaft shaft;
  parameter Real R[2] = {1, 0.5};
  parameter Integer gears = 3;
  parameter Boolean braked = false;
  input Real u(start = 0);
  output Real speed = shaft.w;
  output Real power = u * i;
  output Boolean fast = shaft.w > 5;
  output Integer gear = if fast then gears else 1;
  Real i(start = 0, fixed = true);
equation
  0.01 * der(i) = u - sum(R) * i - 0.1 * shaft.w;
  shaft.J * der(shaft.w) = 0.1 * i - (if braked and fast then 0.02 else 0.001) * shaft.w;
  assert(i < 100, "the winding has burnt");
end Motor;
