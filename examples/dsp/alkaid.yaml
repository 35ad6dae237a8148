kernels:
  lowpass:
    source: filters.py
    inputs:
      x: s12[16]
    params: {taps: 9, cutoff: 0.2}
    clock: 400MHz
    budget: {lut: 2000, latency_cycles: 6}
  biquad:
    source: filters.py
    inputs:
      x: s10[4]
      state: s10[4]
  cic_decimator:
    source: filters.py
    inputs:
      x: s8[16]
  moving_average:
    source: filters.py
    inputs:
      x: u10[8]
  barker_correlator:
    source: filters.py
    inputs:
      x: s6[14]
    stages: 2
  mu_law:
    source: filters.py
    inputs:
      x: fixed<10,1>
  fft:
    source: transforms.py
    inputs:
      re: s8[16]
      im: s8[16]
    stages: 4
  walsh_hadamard:
    source: transforms.py
    inputs:
      x: s8[16]
  cordic_rotate:
    source: transforms.py
    inputs:
      angle: s10
    clock: 250MHz
  cordic_polar:
    source: transforms.py
    inputs:
      x: s9
      y: s9
  mixer:
    source: transforms.py
    inputs:
      sample: s10
      phase: u6
  integer_sqrt:
    source: transforms.py
    inputs:
      x: u16
