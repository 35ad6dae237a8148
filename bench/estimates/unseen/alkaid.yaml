kernels:
  tower_encode: {source: trigger.py, inputs: {ecal: "u8[2]", hcal: "u8[2]"}}
  optimal_filter: {source: trigger.py, inputs: {samples: "u10[5]", pedestal: u8}}
  straight_track_fit: {source: trigger.py, inputs: {hits: "u12[6]"}}
  track_chi2: {source: trigger.py, inputs: {residual: "s6[16]"}}
  muon_coincidence: {source: trigger.py, inputs: {layers: "u1[4,12]"}}
  vertex_histogram: {source: trigger.py, inputs: {z: "u3[32]", pt: "u5[32]"}, stages: 5}
  jet_calibration: {source: trigger.py, inputs: {et: "u7[24]", eta: "u4[24]"}}
  pileup_subtract: {source: trigger.py, inputs: {et: "u8[20]", rho: u6}, stages: 1}
  transverse_mass: {source: trigger.py, inputs: {pt: u8, met: u8, dphi: u5}}
  hough_vote: {source: trigger.py, inputs: {hit: "u5[3]"}}
  sagitta_to_pt: {source: trigger.py, inputs: {sagitta: s10}, stages: 5}
  ghost_removal: {source: trigger.py, inputs: {pt: "u7[12]", eta: "s5[12]", phi: "u5[12]"}}
  jet_tagger: {source: learning.py, inputs: {x: "fixed<6,2>[16]"}, stages: 5}
  binary_layer: {source: learning.py, inputs: {x: "u1[196]"}, stages: 2}
  linear_svm: {source: learning.py, inputs: {x: "u8[24]"}}
  regression_tree: {source: learning.py, inputs: {x: "u10[5]"}}
  boosted_stumps: {source: learning.py, inputs: {x: "u8[16]"}}
  oblivious_trees: {source: learning.py, inputs: {x: "u7[4]"}}
  conv_two_filters: {source: learning.py, inputs: {x: "u4[8,8]"}}
  max_pool: {source: learning.py, inputs: {x: "u6[4,4]"}}
  rnn_cell: {source: learning.py, inputs: {x: "s5[2]", h: "s5[2]"}}
  attention_scores: {source: learning.py, inputs: {query: "s4[16]", keys: "s4[3,16]"}, stages: 3}
  naive_bayes: {source: learning.py, inputs: {x: "u3[3]"}, stages: 2}
  complex_mixer: {source: dsp.py, inputs: {a: "s24[2]", b: "s24[2]"}}
  quadrature_oscillator: {source: dsp.py, inputs: {phase: u10}}
  radix4_butterfly: {source: dsp.py, inputs: {re: "s18[4]", im: "s18[4]"}, stages: 1}
  gardner_detector: {source: dsp.py, inputs: {early: "s10[2]", middle: "s10[2]", late: "s10[2]"}}
  costas_error: {source: dsp.py, inputs: {i: s14, q: s14}}
  sign_lms_update: {source: dsp.py, inputs: {w: "s10[16]", x: "s6[16]", error: s1}}
  despreader: {source: dsp.py, inputs: {chips: "s4[63]", code: "u1[63]"}, stages: 3}
  farrow_interpolator: {source: dsp.py, inputs: {x: "s10[4]", mu: u4}, stages: 3}
  power_in_db: {source: dsp.py, inputs: {x: "s5[2]"}, stages: 3}
  hann_window: {source: dsp.py, inputs: {x: "s10[32]"}}
  dc_blocker: {source: dsp.py, inputs: {x: s16, previous: s16, y: s16}}
  sobel_edges: {source: imaging.py, inputs: {p: "u8[3,10]"}, stages: 3}
  gaussian_blur: {source: imaging.py, inputs: {p: "u4[5,5]"}, stages: 3}
  median_denoise: {source: imaging.py, inputs: {p: "u12[3,3]"}, stages: 5}
  gamma_correct: {source: imaging.py, inputs: {p: "u8[3]"}}
  bilinear_sample: {source: imaging.py, inputs: {p: "u12[2,2]", fx: u4, fy: u4}}
  block_sad: {source: imaging.py, inputs: {a: "u8[8,8]", b: "u8[8,8]"}, stages: 5}
  fast_corner: {source: imaging.py, inputs: {ring: "u8[16]", centre: u8}}
  background_update: {source: imaging.py, inputs: {p: "u8[1]", background: "u8[1]"}}
  exposure_histogram: {source: imaging.py, inputs: {p: "u8[128]"}}
  chroma_key: {source: imaging.py, inputs: {rgb: "u8[1,3]", other: "u8[1,3]"}, stages: 1}
  tunable_pi: {source: control.py, inputs: {error: s14, total: s16, kp: u6, ki: u6}, stages: 2}
  slew_limiter: {source: control.py, inputs: {target: "s12[32]", now: "s12[32]"}, stages: 2}
  state_feedback: {source: control.py, inputs: {x: "s10[32]"}}
  state_observer: {source: control.py, inputs: {x: "s10[12]", u: s8, y: s10}}
  quadrature_counter: {source: control.py, inputs: {old: "u2[8]", new: "u2[8]", count: "u16[8]"}}
  thermistor_celsius: {source: control.py, inputs: {adc: u10}, stages: 1}
  redundant_sensor_vote: {source: control.py, inputs: {sensor: "u16[3]"}}
  quadcopter_mixer: {source: control.py, inputs: {thrust: u10, torque: "s10[3]"}}
  fuzzy_controller: {source: control.py, inputs: {error: s5, rate: s5}, stages: 2}
  ignition_map: {source: control.py, inputs: {rpm: u12}}
  smbus_pec: {source: coding.py, inputs: {data: "u8[4]"}}
  hamming_correct: {source: coding.py, inputs: {word: "u1[127]"}}
  reed_solomon_syndromes: {source: coding.py, inputs: {symbols: "u4[15]"}, stages: 5}
  chacha_quarter_round: {source: coding.py, inputs: {state: "u32[4,4]"}, stages: 5}
  sha256_schedule: {source: coding.py, inputs: {w: "u32[4,4]"}}
  convolutional_encoder: {source: coding.py, inputs: {bits: "u1[38]"}}
  ldpc_check_node: {source: coding.py, inputs: {llr: "s5[32]"}}
  polar_decoder_node: {source: coding.py, inputs: {a: "s6[32]", b: "s6[32]", partial: "u1[32]"}}
  toeplitz_hash: {source: coding.py, inputs: {data: "u1[32]"}}
  sync_word_search: {source: coding.py, inputs: {stream: "u1[79]"}}
  base64_encode: {source: coding.py, inputs: {data: "u8[6,3]"}}
  restoring_sqrt: {source: arithmetic.py, inputs: {x: u24}, stages: 5}
  basic_alu: {source: arithmetic.py, inputs: {a: u8, b: u8, op: u3}, stages: 2}
  simd_saturating_add: {source: arithmetic.py, inputs: {a: "s8[32]", b: "s8[32]", subtract: u1}}
  binary_to_bcd: {source: arithmetic.py, inputs: {x: u16}}
  bcd_adder: {source: arithmetic.py, inputs: {a: "u4[3]", b: "u4[3]"}}
  bfloat_multiply: {source: arithmetic.py, inputs: {a: "u16[16]", b: "u16[16]"}}
  float_magnitude_add: {source: arithmetic.py, inputs: {exponent: "u4[2]", mantissa: "u8[2]"}}
  integer_to_float: {source: arithmetic.py, inputs: {x: u20}}
  half_to_fixed: {source: arithmetic.py, inputs: {half: "u16[6]"}}
  reciprocal_seed: {source: arithmetic.py, inputs: {x: "ufixed<9,0>"}}
  modular_add_sub: {source: arithmetic.py, inputs: {a: u48, b: u48, modulus: u48}}
  residue_converter: {source: arithmetic.py, inputs: {x: u16}, stages: 2}
  priority_encoder: {source: datapath.py, inputs: {request: "u1[64]"}, stages: 3}
  round_robin_arbiter: {source: datapath.py, inputs: {request: u16, last: u16}}
  crossbar: {source: datapath.py, inputs: {data: "u64[4]", source: "u2[4]"}}
  cam_lookup: {source: datapath.py, inputs: {key: u16, entries: "u16[128]", valid: "u1[128]"}, stages: 3}
  longest_prefix: {source: datapath.py, inputs: {address: u16, prefix: "u16[32]", length: "u4[32]"}, stages: 3}
  load_extend: {source: datapath.py, inputs: {word: "u32[2]", offset: u2, size: u2, signed: u1}, stages: 2}
  register_read: {source: datapath.py, inputs: {registers: "u4[16]", read: "u4[2]"}}
  priority_queue_insert: {source: datapath.py, inputs: {queue: "u10[64]", item: u10}}
  fifo_flags: {source: datapath.py, inputs: {write: "u8[2]", read_gray: "u8[2]"}}
  lru_update: {source: datapath.py, inputs: {age: "u3[8]", used: u3}, stages: 2}
  cache_way_select: {source: datapath.py, inputs: {address: u32, tags: "u20[16]", lines: "u32[16]"}, stages: 1}
  region_protection: {source: datapath.py, inputs: {address: u16, low: "u16[32]", high: "u16[32]", allowed: "u1[32]"}}
  token_bucket: {source: datapath.py, inputs: {tokens: "u16[4]", length: u11, flow: u2}}
