kernels:
  swiss_cross_veto: {source: unseen_physics.py, inputs: {seed: u10, sides: "u10[4]"}}
  hodoscope_matrix: {source: unseen_physics.py, inputs: {front: "u1[24]", back: "u1[24]", veto: u1}}
  centrality_class: {source: unseen_physics.py, inputs: {forward: u10, backward: u10, neutrons: u8}}
  beam_halo_tag: {source: unseen_physics.py, inputs: {east: "u6[4]", west: "u6[4]"}}
  bunch_crossing_id: {source: unseen_physics.py, inputs: {adc: "u10[7]"}, stages: 3}
  air_shower_station: {source: unseen_physics.py, inputs: {traces: "u6[3,12]", threshold: u6}}
  clover_addback: {source: unseen_physics.py, inputs: {crystals: "u12[4]", shield: "u6[4]"}}
  doppler_correct: {source: unseen_physics.py, inputs: {energy: u13, segment: u6, speed: u7}}
  truncated_ionisation: {source: unseen_physics.py, inputs: {charges: "u10[8]", slope: u4}, stages: 4}
  hillas_moments: {source: unseen_physics.py, inputs: {image: "u7[7,7]"}, stages: 3}
  retina_cells: {source: unseen_physics.py, inputs: {hits: "u6[6]"}}
  track_cluster_match: {source: unseen_physics.py, inputs: {tracks: "s8[12,3]", cluster: "s8[2]"}, stages: 4}
  jet_girth: {source: unseen_physics.py, inputs: {pt: "u8[12]", deta: "s4[12]", dphi: "s4[12]"}}
  displaced_tracks: {source: unseen_physics.py, inputs: {impact: "s8[6]", quality: "u3[6]"}}
  strain_coincidence: {source: unseen_physics.py, inputs: {times: "u12[3]", snr: "u6[3]"}}
  hard_swish: {source: unseen_learning.py, inputs: {x: "fixed<8,4>"}}
  ctc_collapse: {source: unseen_learning.py, inputs: {labels: "u5[8]", previous: u5}}
  q_learning_update: {source: unseen_learning.py, inputs: {value: s10, reward: s6, following: "s10[4]", done: u1}}
  weightless_classifier: {source: unseen_learning.py, inputs: {retina: "u1[60]"}}
  lstm_step: {source: unseen_learning.py, inputs: {x: "s5[3]", hidden: "s5[2]", cell: "s7[2]"}, stages: 3}
  rotary_embedding: {source: unseen_learning.py, inputs: {pairs: "s6[3,2]", position: u5}}
  winograd_tile: {source: unseen_learning.py, inputs: {patch: "u8[4,4]"}, stages: 2}
  additive_risk_model: {source: unseen_learning.py, inputs: {features: "u4[5]"}}
  factorisation_machine: {source: unseen_learning.py, inputs: {user: u6, item: u6, context: u3}}
  izhikevich_neuron: {source: unseen_learning.py, inputs: {voltage: s12, recovery: s12, current: s10}}
  time_warp_column: {source: unseen_learning.py, inputs: {costs: "u9[12]", sample: "u5[3]"}}
  momentum_step: {source: unseen_learning.py, inputs: {weight: s14, velocity: s12, gradient: s12, rate: u3}, stages: 1}
  cartpole_policy: {source: unseen_learning.py, inputs: {state: "s6[4]"}, stages: 4}
  quadratic_discriminant: {source: unseen_learning.py, inputs: {features: "s7[6]"}}
  reservoir_step: {source: unseen_learning.py, inputs: {state: "s6[16]", drive: s6}}
  teager_energy: {source: unseen_radio.py, inputs: {x: "s8[3]", threshold: u8}}
  cvsd_step: {source: unseen_radio.py, inputs: {sample: s12, estimate: s12, step: u8, history: u3}}
  ofdm_autocorrelate: {source: unseen_radio.py, inputs: {new: "s7[2]", middle: "s7[2]", old: "s7[2]", total: "s18[2]"}, stages: 3}
  iq_imbalance_trim: {source: unseen_radio.py, inputs: {i: s10, q: s10, gain: s6, phase: s6}, stages: 2}
  zadoff_chu_sample: {source: unseen_radio.py, inputs: {index: u6, root: u6}}
  gfsk_modulator: {source: unseen_radio.py, inputs: {bits: "u1[3]", tick: u3, phase: u12}}
  polyphase_channeliser: {source: unseen_radio.py, inputs: {x: "s12[24]"}, stages: 3}
  moving_target_canceller: {source: unseen_radio.py, inputs: {pulses: "s10[2,3]", clutter: u12}}
  ladder_filter: {source: unseen_radio.py, inputs: {sample: s12, poles: "s12[4]", cutoff: u7, resonance: u6}}
  lora_chirp: {source: unseen_radio.py, inputs: {count: u12, symbol: u12, spreading: u3, phase: u13, down: u1}}
  two_bit_correlator: {source: unseen_radio.py, inputs: {antennas: "u2[6,8]"}, stages: 2}
  mimo_detect: {source: unseen_radio.py, inputs: {channel: "s6[2,2,2]", received: "s8[2,2]"}}
  pitch_difference: {source: unseen_radio.py, inputs: {x: "s8[18]"}}
  element_rotation: {source: unseen_radio.py, inputs: {code: u5, pointer: u5}}
  surround_downmix: {source: unseen_radio.py, inputs: {channels: "s20[8]"}}
  jpeg_ls_context: {source: unseen_imaging.py, inputs: {left: u8, above: u8, corner: u8, right: u8}, stages: 2}
  scale2x: {source: unseen_imaging.py, inputs: {centre: u8, around: "u8[4]"}}
  sprite_priority: {source: unseen_imaging.py, inputs: {pixels: "u4[8]", behind: "u1[8]", background: u4}}
  bresenham_step: {source: unseen_imaging.py, inputs: {x: u10, y: u10, error: s12, dx: s11, dy: s11}}
  clip_outcodes: {source: unseen_imaging.py, inputs: {vertices: "s16[3,3]", w: "u15[3]"}}
  ray_box_slabs: {source: unseen_imaging.py, inputs: {low: "s10[3]", high: "s10[3]", origin: "s10[3]", inverse: "s8[3]"}, stages: 4}
  optical_flow_sums: {source: unseen_imaging.py, inputs: {now: "u6[4,4]", before: "u6[2,2]"}}
  kuwahara_filter: {source: unseen_imaging.py, inputs: {window: "u8[5,5]"}, stages: 3}
  vegetation_index: {source: unseen_imaging.py, inputs: {infrared: u10, red: u10}}
  qoi_opcode: {source: unseen_imaging.py, inputs: {pixel: "u8[3]", previous: "u8[3]"}}
  marching_square: {source: unseen_imaging.py, inputs: {corners: "u10[4]", level: u10}}
  lens_undistort: {source: unseen_imaging.py, inputs: {x: s10, y: s10}, stages: 5}
  structured_light_decode: {source: unseen_imaging.py, inputs: {lit: "u8[10]", inverse: "u8[10]"}}
  blinn_phong: {source: unseen_imaging.py, inputs: {normal: "s8[3]", albedo: "u8[3]"}}
  text_mode_pixel: {source: unseen_imaging.py, inputs: {glyph: u8, column: u3, attribute: u8, blink: u3, cursor: u1}}
  simon_rounds: {source: unseen_coding.py, inputs: {left: u16, right: u16, keys: "u16[4]"}}
  siphash_half_round: {source: unseen_coding.py, inputs: {state: "u32[4]"}, stages: 1}
  rc5_round: {source: unseen_coding.py, inputs: {a: u32, b: u32, keys: "u32[2]"}}
  xtea_cycle: {source: unseen_coding.py, inputs: {a: u32, b: u32, total: u32, key: "u32[4]"}, stages: 2}
  gsm_keystream_step: {source: unseen_coding.py, inputs: {a: u19, b: u22, c: u23}}
  masked_and: {source: unseen_coding.py, inputs: {a: "u8[3]", b: "u8[3]", fresh: "u8[3]"}}
  rans_encode: {source: unseen_coding.py, inputs: {state: u16, symbol: u4}}
  rice_encode: {source: unseen_coding.py, inputs: {residual: s12, k: u3}}
  cobs_encode: {source: unseen_coding.py, inputs: {data: "u8[14]"}}
  adler32_word: {source: unseen_coding.py, inputs: {low: u16, high: u16, data: "u8[8]"}, stages: 3}
  mfm_precompensate: {source: unseen_coding.py, inputs: {data: u16, context: u1}}
  wagner_decode: {source: unseen_coding.py, inputs: {soft: "s6[16]"}}
  bcjr_forward: {source: unseen_coding.py, inputs: {alpha: "s8[8]", systematic: s6, check: s6}}
  bit_flip_decode: {source: unseen_coding.py, inputs: {word: "u1[104]"}, stages: 2}
  entropy_health_test: {source: unseen_coding.py, inputs: {bits: u8, last: u1, run: u6, ones: u10}}
  booth_step: {source: unseen_arithmetic.py, inputs: {total: s17, multiplicand: s16, multiplier: u17}}
  signed_digit_add: {source: unseen_arithmetic.py, inputs: {a: "s3[8]", b: "s3[8]"}}
  nonadjacent_form: {source: unseen_arithmetic.py, inputs: {scalar: u32}, stages: 1}
  cramer_solve: {source: unseen_arithmetic.py, inputs: {matrix: "s10[2,2]", rhs: "s10[2]"}}
  hexadecimal_float_import: {source: unseen_arithmetic.py, inputs: {word: u32}}
  shared_exponent_pack: {source: unseen_arithmetic.py, inputs: {halves: "u15[3]"}}
  goldilocks_reduce: {source: unseen_arithmetic.py, inputs: {limbs: "u32[4]"}, stages: 2}
  rational_compare_add: {source: unseen_arithmetic.py, inputs: {a: s12, b: u12, c: s12, d: u12}}
  odd_inverse: {source: unseen_arithmetic.py, inputs: {n: u20}}
  logarithm_by_shifts: {source: unseen_arithmetic.py, inputs: {x: u12}, stages: 5}
  stochastic_gates: {source: unseen_arithmetic.py, inputs: {a: u8, b: u8, weight: u8, noise: u24, count: u12}}
  next_combination: {source: unseen_arithmetic.py, inputs: {mask: u20}}
  permutation_rank: {source: unseen_arithmetic.py, inputs: {items: "u4[12]"}}
  fracturable_multiply: {source: unseen_arithmetic.py, inputs: {a: u16, b: u16, mode: u2}, stages: 2}
  balanced_ternary: {source: unseen_arithmetic.py, inputs: {value: s10}}
  stride_prefetch: {source: unseen_control.py, inputs: {address: u24, last: u24, stride: s10, confidence: u2}}
  return_stack: {source: unseen_control.py, inputs: {stack: "u30[16]", top: u4, push: u1, pop: u1, link: u30}}
  reorder_commit: {source: unseen_control.py, inputs: {done: "u1[16]", fault: "u1[16]", head: u4, used: u5}}
  warp_coalesce: {source: unseen_control.py, inputs: {addresses: "u24[32]", active: "u1[32]"}, stages: 3}
  base_delta_compress: {source: unseen_control.py, inputs: {words: "u32[16]"}}
  atomic_memory_unit: {source: unseen_control.py, inputs: {memory: u32, operand: u32, expected: u32, op: u4}, stages: 1}
  fast_gradient_step: {source: unseen_control.py, inputs: {moves: "s12[8]", ahead: "s12[8]", state: "s12[4]"}}
  can_fault_confinement: {source: unseen_control.py, inputs: {transmit: u8, receive: u8, event: u3}}
  lift_dispatch: {source: unseen_control.py, inputs: {floors: "u5[4]", rising: "u1[4]", load: "u3[4]", call: u5, up: u1}}
  dead_time_pwm: {source: unseen_control.py, inputs: {count: u11, duty: "u10[3]", dead: u6, fault: u1}}
  arm_kinematics: {source: unseen_control.py, inputs: {joints: "u8[3]"}, stages: 3}
  multilevel_balance: {source: unseen_control.py, inputs: {voltages: "u10[16]", inserted: u5, charging: u1}}
  differential_relay: {source: unseen_control.py, inputs: {primary: "s12[3]", secondary: "s12[3]"}}
  magnetic_bearing: {source: unseen_control.py, inputs: {gaps: "s12[4]", previous: "s12[4]"}, stages: 2}
  gpio_interrupts: {source: unseen_control.py, inputs: {pins: u16, before: u16, pending: u16, mode: "u16[3]", clear: u16}}
  covariance_update: {source: unseen_network.py, inputs: {returns: "s8[6]", covariance: "s16[21]"}}
  cubic_window: {source: unseen_network.py, inputs: {elapsed: u10, plateau: u10, peak: u16, window: u16}}
  sack_merge: {source: unseen_network.py, inputs: {starts: "u32[4]", ends: "u32[4]", first: u32, last: u32}}
  count_min_sketch: {source: unseen_network.py, inputs: {key: u31, counters: "u16[4]", size: u11}, stages: 2}
  rendezvous_balance: {source: unseen_network.py, inputs: {flow: u16, alive: "u1[8]"}, stages: 4}
  gate_schedule: {source: unseen_network.py, inputs: {time: u12, length: "u8[4]", waiting: "u1[4]"}}
  json_string_mask: {source: unseen_network.py, inputs: {text: "u8[16]", inside: u1, escaped: u1}}
  quic_packet_number: {source: unseen_network.py, inputs: {truncated: u32, size: u2, largest: u48}}
  rtp_jitter: {source: unseen_network.py, inputs: {arrival: u16, stamp: u16, transit: u16, jitter: u20}}
  vlan_egress: {source: unseen_network.py, inputs: {vlan: u5, ingress: u4, learnt: u4, known: u1, forwarding: u12}, stages: 1}
  candle_update: {source: unseen_network.py, inputs: {price: u16, size: u12, high: u16, low: u16, volume: u20, fresh: u1}}
  sweep_cost: {source: unseen_network.py, inputs: {prices: "u14[5]", sizes: "u10[5]", wanted: u12}, stages: 3}
  implied_spread: {source: unseen_network.py, inputs: {bids: "u16[2]", asks: "u16[2]", bid_sizes: "u10[2]", ask_sizes: "u10[2]"}}
  span_margin: {source: unseen_network.py, inputs: {positions: "s9[6]"}}
  inventory_quotes: {source: unseen_network.py, inputs: {mid: u16, position: s8, volatility: u6}}
