kernels:
  drift_meantimer: {source: unseen_physics.py, inputs: {t: "u9[4]"}}
  cherenkov_rings: {source: unseen_physics.py, inputs: {pixels: "u1[11,11]"}}
  neutron_gamma: {source: unseen_physics.py, inputs: {samples: "u10[12]", baseline: u8, cut: u6}, stages: 3}
  pet_anger_logic: {source: unseen_physics.py, inputs: {corner: "u9[4]"}}
  road_bank: {source: unseen_physics.py, inputs: {hits: "u1[6,16]"}}
  half_strip_comparators: {source: unseen_physics.py, inputs: {charge: "u8[10]", threshold: u8}}
  time_of_flight_id: {source: unseen_physics.py, inputs: {time: u10, momentum: u6}}
  time_walk: {source: unseen_physics.py, inputs: {leading: u12, trailing: u12}}
  muon_kalman_step: {source: unseen_physics.py, inputs: {curvature: s11, phi: s11, bend: s10, stub: s11}, stages: 4}
  common_mode_suppress: {source: unseen_physics.py, inputs: {adc: "u10[16]"}, stages: 2}
  rapidity_gap: {source: unseen_physics.py, inputs: {et: "u4[12]"}}
  vector_boson_fusion: {source: unseen_physics.py, inputs: {pt: "u9[7]", eta: "s8[7]", phi: "u7[7]"}}
  event_plane: {source: unseen_physics.py, inputs: {sectors: "u8[16]"}, stages: 3}
  prescaled_menu: {source: unseen_physics.py, inputs: {conditions: "u1[24]", counters: "u8[12]", busy: u1}}
  telescope_neighbours: {source: unseen_physics.py, inputs: {camera: "u1[8,8]"}}
  separable_block: {source: unseen_learning.py, inputs: {patch: "u5[3,3,4]"}, stages: 3}
  rms_norm: {source: unseen_learning.py, inputs: {x: "s6[8]"}}
  squeeze_excite: {source: unseen_learning.py, inputs: {x: "u5[4,4]"}}
  deep_sets: {source: unseen_learning.py, inputs: {particles: "s5[8,3]", present: "u1[8]"}, stages: 4}
  graph_convolution: {source: unseen_learning.py, inputs: {nodes: "u4[5,2]", adjacent: "u1[5,5]"}}
  hypervector_encode: {source: unseen_learning.py, inputs: {levels: "u3[7]"}}
  product_quantiser_scan: {source: unseen_learning.py, inputs: {tables: "u6[4,16]", codes: "u4[4]", best: u8}}
  requantise_channel: {source: unseen_learning.py, inputs: {total: s18, channel: u4}, stages: 2}
  kolmogorov_arnold: {source: unseen_learning.py, inputs: {x: "u5[5]"}}
  expert_router: {source: unseen_learning.py, inputs: {token: "s6[8]", full: "u1[6]"}}
  random_ferns: {source: unseen_learning.py, inputs: {patch: "u6[16]"}, stages: 1}
  rule_ensemble: {source: unseen_learning.py, inputs: {x: "u10[16]"}}
  structured_sparse_dot: {source: unseen_learning.py, inputs: {x: "s8[4,4]", kept: "s4[4,2]", where: "u2[4,2]", total: s20}}
  box_overlap: {source: unseen_learning.py, inputs: {a: "u7[4]", b: "u7[4]"}}
  spike_timing_update: {source: unseen_learning.py, inputs: {weight: "u8[64]", ages: "u4[64]", spikes: "u1[64]", age: u4, fired: u1}}
  dtmf_goertzel: {source: unseen_radio.py, inputs: {x: s8, last: "s14[8]", before: "s14[8]"}}
  fm_discriminator: {source: unseen_radio.py, inputs: {now: "s7[2]", last: "s7[2]"}}
  hilbert_envelope: {source: unseen_radio.py, inputs: {x: "s10[19]"}, stages: 3}
  speech_lattice: {source: unseen_radio.py, inputs: {excitation: s10, reflection: "s6[6]", state: "s10[6]"}}
  alamouti_combiner: {source: unseen_radio.py, inputs: {r: "s7[2,2]", h: "s6[2,2]"}, stages: 2}
  adpcm_encode: {source: unseen_radio.py, inputs: {sample: s16, predicted: s16, index: u7}}
  psk8_slicer: {source: unseen_radio.py, inputs: {i: s6, q: s6}}
  pam4_feedback_equaliser: {source: unseen_radio.py, inputs: {x: "s8[2]", past: "u2[3]", taps: "s5[3]", level: u6}}
  turbo_interleaver_step: {source: unseen_radio.py, inputs: {address: u13, gap: u13, step: u13, size: u13}}
  mel_filterbank: {source: unseen_radio.py, inputs: {power: "u12[24]"}, stages: 2}
  envelope_generator: {source: unseen_radio.py, inputs: {level: u12, phase: u1, gate: u1, rates: "u7[3]", sustain: u7}}
  pulse_shaper: {source: unseen_radio.py, inputs: {symbols: "u1[2,8]"}}
  pulsar_dedisperse: {source: unseen_radio.py, inputs: {power: "u4[8,8]"}}
  interleaved_adc_trim: {source: unseen_radio.py, inputs: {x: "s10[6]", offset: "s5[4]", gain: "s5[4]"}, stages: 2}
  adsb_preamble: {source: unseen_radio.py, inputs: {magnitude: "u8[15]"}}
  demosaic_green: {source: unseen_imaging.py, inputs: {raw: "u10[5,5]"}, stages: 2}
  rgb_to_hue: {source: unseen_imaging.py, inputs: {rgb: "u8[3]"}}
  bilateral_denoise: {source: unseen_imaging.py, inputs: {window: "u8[3,3]"}, stages: 5}
  wavelet_lifting: {source: unseen_imaging.py, inputs: {row: "s9[8]"}}
  lens_shading: {source: unseen_imaging.py, inputs: {pixel: u10, x: u11, y: u10}, stages: 3}
  skeleton_thinning: {source: unseen_imaging.py, inputs: {image: "u1[3,6]"}}
  component_label: {source: unseen_imaging.py, inputs: {pixel: u1, neighbours: "u8[4]", fresh: u8}}
  intra_planar: {source: unseen_imaging.py, inputs: {top: "u8[5]", left: "u8[5]"}}
  edge_deinterlace: {source: unseen_imaging.py, inputs: {above: "u8[5]", below: "u8[5]"}}
  tetrahedral_colour: {source: unseen_imaging.py, inputs: {cube: "u8[8,3]", fraction: "u4[3]"}}
  triangle_coverage: {source: unseen_imaging.py, inputs: {vertices: "u9[3,2]", pixel: "u9[2]"}, stages: 3}
  error_diffusion: {source: unseen_imaging.py, inputs: {pixel: u8, errors: "s8[4]"}}
  exposure_merge: {source: unseen_imaging.py, inputs: {long: u10, short: u10}}
  sample_adaptive_offset: {source: unseen_imaging.py, inputs: {line: "u8[3]", offsets: "u3[4]"}}
  depth_stencil_test: {source: unseen_imaging.py, inputs: {depth: "u24[2]", stencil: "u8[2]", mode: "u3[4]"}}
  ascon_round: {source: unseen_coding.py, inputs: {state: "u1[5,64]", constant: "u1[8]"}}
  trivium_word: {source: unseen_coding.py, inputs: {state: "u1[288]"}}
  idea_multiply_add: {source: unseen_coding.py, inputs: {x: "u16[2]", key: "u16[2]"}, stages: 4}
  dilithium_use_hint: {source: unseen_coding.py, inputs: {r: u23, hint: u1}}
  gaussian_sampler: {source: unseen_coding.py, inputs: {uniform: "u15[4]", sign: "u1[4]"}, stages: 1}
  exp_golomb_decode: {source: unseen_coding.py, inputs: {window: u16}}
  canonical_huffman: {source: unseen_coding.py, inputs: {window: u12, limit: "u12[11]", base: "u8[12]"}}
  arithmetic_decode_bin: {source: unseen_coding.py, inputs: {span: u8, offset: u9, state: u6, likely: u1, stream: u7}}
  chien_search: {source: unseen_coding.py, inputs: {locator: "u8[8]"}}
  raid6_parity: {source: unseen_coding.py, inputs: {disks: "u8[8,16]"}, stages: 1}
  utf8_decode: {source: unseen_coding.py, inputs: {octets: "u8[4]"}}
  bus_inversion: {source: unseen_coding.py, inputs: {burst: "u8[4]", last: u9}}
  hdlc_stuff: {source: unseen_coding.py, inputs: {byte: u8, ones: u3}}
  xoshiro_step: {source: unseen_coding.py, inputs: {s: "u32[4]"}}
  lz_longest_match: {source: unseen_coding.py, inputs: {history: "u8[67]", ahead: "u8[4]"}, stages: 3}
  srt_divide_step: {source: unseen_arithmetic.py, inputs: {remainder: s25, divisor: u23, quotient: u24}}
  binary_gcd_step: {source: unseen_arithmetic.py, inputs: {a: u16, b: u16}}
  cube_root: {source: unseen_arithmetic.py, inputs: {x: u18}, stages: 3}
  mitchell_multiply: {source: unseen_arithmetic.py, inputs: {a: u8, b: u8}}
  parallel_extract: {source: unseen_arithmetic.py, inputs: {x: u16, mask: u16}}
  interval_product: {source: unseen_arithmetic.py, inputs: {a: "s10[2]", b: "s10[2]"}}
  quaternion_product: {source: unseen_arithmetic.py, inputs: {p: "s7[4]", q: "s7[4]"}, stages: 3}
  stochastic_narrow: {source: unseen_arithmetic.py, inputs: {single: u32, noise: u16}}
  civil_date: {source: unseen_arithmetic.py, inputs: {days: u15}, stages: 4}
  densely_packed_decimal: {source: unseen_arithmetic.py, inputs: {declets: "u10[2]"}}
  bipartite_arctangent: {source: unseen_arithmetic.py, inputs: {x: u12}}
  kulisch_accumulate: {source: unseen_arithmetic.py, inputs: {total: s48, half: u16}}
  carryless_product: {source: unseen_arithmetic.py, inputs: {a: "u1[32]", b: "u1[32]"}}
  hilbert_index: {source: unseen_arithmetic.py, inputs: {x: u10, y: u10}}
  cubic_bezier: {source: unseen_arithmetic.py, inputs: {points: "u10[4,2]", t: u8}, stages: 5}
  branch_resolve: {source: unseen_control.py, inputs: {a: u32, b: u32, kind: u3, pc: u32, offset: s12, guess: u1}}
  store_forwarding: {source: unseen_control.py, inputs: {address: u30, addresses: "u30[8]", strobes: "u1[8,4]", data: "u8[8,4]"}, stages: 1}
  issue_wakeup: {source: unseen_control.py, inputs: {sources: "u6[8,2]", ready: "u1[8,2]", results: "u6[3]", older: "u1[8,8]"}}
  dram_command: {source: unseen_control.py, inputs: {bank: u3, row: u15, open_rows: "u15[8]", active: "u1[8]", timers: "u4[8]"}}
  uart_receiver: {source: unseen_control.py, inputs: {line: u1, tick: u12, count: u4, shift: u8, divisor: u12}}
  solar_tracker: {source: unseen_control.py, inputs: {volts: u10, amps: u10, last_power: u16, duty: u9, rising: u1}, stages: 2}
  stepper_axes: {source: unseen_control.py, inputs: {error: "u16[4]", travel: "s16[4]", longest: u16}}
  buddy_allocate: {source: unseen_control.py, inputs: {free: "u1[64]", order: u2}}
  coherence_directory: {source: unseen_control.py, inputs: {sharers: u16, dirty: u1, core: u4, request: u2}}
  wavefront_allocator: {source: unseen_control.py, inputs: {requests: "u1[4,4]", first: u2}}
  scratchpad_conflicts: {source: unseen_control.py, inputs: {addresses: "u12[16]", pending: "u1[16]"}, stages: 2}
  predictive_inverter: {source: unseen_control.py, inputs: {current: "s10[2]", emf: "s10[2]", wanted: "s10[2]", switches: u3}, stages: 3}
  battery_monitor: {source: unseen_control.py, inputs: {cells: "u12[12]", charging: u1}}
  brushless_commutation: {source: unseen_control.py, inputs: {hall: "u1[3]", reverse: u1, carrier: u10, duty: u10, dead: u5}}
  input_shaped_servo: {source: unseen_control.py, inputs: {history: "s16[3]", position: s16, speed: s10}}
  early_drop: {source: unseen_network.py, inputs: {average: u15, depth: u11, noise: u8, capable: u1}}
  deficit_scheduler: {source: unseen_network.py, inputs: {deficit: "u12[4]", head: "u11[4]", turn: u2}}
  retransmit_timer: {source: unseen_network.py, inputs: {sample: u14, smooth: u17, spread: u16, backoff: u3}}
  bloom_lookup: {source: unseen_network.py, inputs: {key: "u1[48]", block: "u1[128]"}, stages: 2}
  signature_scan: {source: unseen_network.py, inputs: {octets: "u8[4]", state: "u1[37]"}}
  replay_window: {source: unseen_network.py, inputs: {number: u32, highest: u32, seen: u32}}
  hyperloglog_update: {source: unseen_network.py, inputs: {digest: u32, registers: "u5[8]"}}
  varint_decode: {source: unseen_network.py, inputs: {octets: "u8[20]"}}
  pro_rata_fill: {source: unseen_network.py, inputs: {resting: "u10[6]", incoming: u12}, stages: 5}
  auction_uncross: {source: unseen_network.py, inputs: {bids: "u14[16]", asks: "u14[16]"}, stages: 3}
  triangular_arbitrage: {source: unseen_network.py, inputs: {bid: "u14[3]", ask: "u14[3]"}}
  american_put: {source: unseen_network.py, inputs: {spot: u12, strike: u12}, stages: 4}
  tick_rounding: {source: unseen_network.py, inputs: {price: u14, buying: u1}}
  luhn_check: {source: unseen_network.py, inputs: {digits: "u4[16]"}}
  priority_pause: {source: unseen_network.py, inputs: {fill: "u9[8]", paused: "u1[8]"}}
