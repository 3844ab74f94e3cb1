// The ring modulator of the Bari Test Set for IVP Solvers, as in tests/network/ivp/ring-modulator.arche.
model Bench
  constant Real pi = 3.141592653589793;
  constant Real C = 1.6e-8, Cs = 2e-12, Cp = 1e-8, Lh = 4.45, Ls1 = 2e-3, Ls2 = 5e-4;
  constant Real gamma = 40.67286402e-9, delta = 17.7493332;
  Real y[15](each start = 0, each fixed = true);
  Real carrier, q1, q2, q3, q4;
equation
  carrier = 2 * sin(20000 * pi * time);
  q1 = gamma * (exp(delta * (y[3] - y[5] - y[7] - carrier)) - 1);
  q2 = gamma * (exp(delta * (y[6] - y[4] - y[7] - carrier)) - 1);
  q3 = gamma * (exp(delta * (y[4] + y[5] + y[7] + carrier)) - 1);
  q4 = gamma * (exp(delta * (y[7] - y[3] - y[6] + carrier)) - 1);
  C * der(y[1]) = y[8] - 0.5 * y[10] + 0.5 * y[11] + y[14] - y[1] / 25000;
  C * der(y[2]) = y[9] - 0.5 * y[12] + 0.5 * y[13] + y[15] - y[2] / 25000;
  Cs * der(y[3]) = y[10] - q1 + q4;
  Cs * der(y[4]) = q2 - q3 - y[11];
  Cs * der(y[5]) = y[12] + q1 - q3;
  Cs * der(y[6]) = q4 - q2 - y[13];
  Cp * der(y[7]) = q1 + q2 - q3 - q4 - y[7] / 50;
  Lh * der(y[8]) = -y[1];
  Lh * der(y[9]) = -y[2];
  Ls2 * der(y[10]) = 0.5 * y[1] - y[3] - 17.3 * y[10];
  Ls2 * der(y[11]) = y[4] - 0.5 * y[1] - 17.3 * y[11];
  Ls2 * der(y[12]) = 0.5 * y[2] - y[5] - 17.3 * y[12];
  Ls2 * der(y[13]) = y[6] - 0.5 * y[2] - 17.3 * y[13];
  Ls1 * der(y[14]) = 0.5 * sin(2000 * pi * time) - y[1] - 86.3 * y[14];
  Ls1 * der(y[15]) = -y[2] - 636.3 * y[15];
end Bench;
