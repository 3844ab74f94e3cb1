model Vat "A jacketed vat of milk"
  parameter Real area(unit = "m2") = 0.3 "Of its floor";
  parameter Real inflow(unit = "m3/s") = 1e-3 "Through the open inlet";
  parameter Real outlet(unit = "m2") = 6e-4 "The outlet's effective area";
  parameter Real supply(unit = "degC") = 6 "The temperature of the raw milk";
  parameter Real steam(unit = "W") = 60000 "The jacket's full heating power";
  parameter Real wall(unit = "W/K") = 2500 "From the jacket to the milk";
  parameter Real jacketCapacity(unit = "J/K") = 60000;
  parameter Real loss(unit = "W/K") = 40 "From the milk to the room";
  constant Real rhoC(unit = "J/(m3.K)") = 1030 * 3930;

  input Real fill(start = 0) "How far the inlet is open, from 0 to 1";
  input Real heat(start = 0) "The share of the steam";
  input Real drain(start = 0) "How far the outlet is open";
  output Real level(unit = "m", start = 0.02, fixed = true);
  output Real T(unit = "degC", start = 6, fixed = true) "Of the milk";
  Real jacket(unit = "degC", start = 20, fixed = true);
equation
  area * der(level) = inflow * fill - drain * outlet * sqrt(2 * 9.81 * max(level, 0));
  rhoC * area * level * der(T) = rhoC * inflow * fill * (supply - T) + wall * (jacket - T) + loss * (20 - T);
  jacketCapacity * der(jacket) = steam * heat - wall * (jacket - T);
end Vat;
