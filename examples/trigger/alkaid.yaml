defaults:
  clock: 200MHz

kernels:
  cluster_seeds:
    source: physics.py
    inputs:
      towers: u6[3,4]
  leading_jets:
    source: physics.py
    inputs:
      jets: u6[8,3]
  missing_energy:
    source: physics.py
    inputs:
      sectors: u7[12]
  isolation:
    source: physics.py
    inputs:
      lepton: u6[3]
      tracks: u6[4,3]
  pair_mass_window:
    source: physics.py
    inputs:
      muons: u6[3,3]
  centroid:
    source: physics.py
    inputs:
      strips: u6[5]
  decision:
    source: decision.py
    uses: ["//examples/learning:perceptron"]
    inputs:
      jets: u6[6,3]
