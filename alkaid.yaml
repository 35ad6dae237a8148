workspace:
  packages: ["examples/**"]
