kernels:
  muon_coincidence: {source: unseen_trigger.py, inputs: {hits: "u1[4,16]"}}
  stub_bend: {source: unseen_trigger.py, inputs: {inner: u10, outer: u10, window: u3}}
  gain_select: {source: unseen_trigger.py, inputs: {high: u10, low: u10, pedestal: "u7[2]"}}
  tdc_encode: {source: unseen_trigger.py, inputs: {taps: "u1[50]", coarse: u10}, stages: 2}
  jet_seed: {source: unseen_trigger.py, inputs: {towers: "u8[3,3]", threshold: u8}}
  cfd_timing: {source: unseen_trigger.py, inputs: {x: "u8[5]"}}
  dimuon_mass: {source: unseen_trigger.py, inputs: {pt: "u7[2]", eta: "u6[2]", phi: "u6[2]"}, stages: 3}
  egamma_shape: {source: unseen_trigger.py, inputs: {ecal: "u8[5,5]", hcal: "u8[4]"}}
  hough_vote: {source: unseen_trigger.py, inputs: {hits: "u1[6,16]"}}
  strip_clusters: {source: unseen_trigger.py, inputs: {strips: "u1[32]"}}
  leading_muons: {source: unseen_trigger.py, inputs: {pt: "u9[8]", quality: "u2[8]", position: "u14[8]"}, stages: 4}
  missing_et: {source: unseen_trigger.py, inputs: {sectors: "u9[18]"}}
  track_fit: {source: unseen_trigger.py, inputs: {phi: "s12[6]"}, stages: 5}
  primary_vertex: {source: unseen_trigger.py, inputs: {z: "u8[10]", pt: "u6[10]"}}
  overlap_removal: {source: unseen_trigger.py, inputs: {jets: "u7[6,2]", leptons: "u7[4,2]", pt: "u9[6]"}}
  fault_forest: {source: unseen_learning.py, inputs: {x: "u10[16]"}}
  linear_attention: {source: unseen_learning.py, inputs: {query: "s6[4]", keys: "s6[8,4]", values: "s6[8,4]"}}
  branch_perceptron: {source: unseen_learning.py, inputs: {history: "u1[6]", w: "s6[7]"}}
  lif_neuron: {source: unseen_learning.py, inputs: {spikes: "u1[12]", potential: s10, refractory: u3}}
  logic_net: {source: unseen_learning.py, inputs: {x: "u2[16]"}, stages: 2}
  qubit_readout: {source: unseen_learning.py, inputs: {i: "s8[8]", q: "s8[8]"}}
  tsetlin_vote: {source: unseen_learning.py, inputs: {x: "u1[32]"}}
  softmax_head: {source: unseen_learning.py, inputs: {logits: "fixed<7,4>[4]"}}
  boosted_tagger: {source: unseen_learning.py, inputs: {x: "u8[10]"}, stages: 3}
  binary_net: {source: unseen_learning.py, inputs: {x: "u1[32]"}}
  spike_sorter: {source: unseen_learning.py, inputs: {features: "s7[4]"}}
  pruned_mlp: {source: unseen_learning.py, inputs: {x: "s6[12]"}, stages: 4}
  heartbeat_conv: {source: unseen_learning.py, inputs: {x: "s7[11]"}}
  gru_cell: {source: unseen_learning.py, inputs: {x: "s6[3]", h: "s6[4]"}}
  anomaly_score: {source: unseen_learning.py, inputs: {x: "u6[14]"}, stages: 1}
  mulaw_encode: {source: unseen_radio.py, inputs: {x: s14}}
  dc_blocker: {source: unseen_radio.py, inputs: {x: s12, level: s20}}
  qam64_soft_bits: {source: unseen_radio.py, inputs: {iq: "s8[2]"}}
  mash_modulator: {source: unseen_radio.py, inputs: {fraction: u16, state: "u16[3]", carries: "u1[3]"}}
  quadrature_nco: {source: unseen_radio.py, inputs: {phase: u24, step: u24}, stages: 2}
  gardner_error: {source: unseen_radio.py, inputs: {early: "s6[2]", middle: "s6[2]", late: "s6[2]"}}
  halfband_decimator: {source: unseen_radio.py, inputs: {x: "s12[19]"}, stages: 3}
  biquad_section: {source: unseen_radio.py, inputs: {x: "fixed<16,1>", state: "fixed<20,2>[2]"}}
  barker_despread: {source: unseen_radio.py, inputs: {chips: "s6[2,11]"}}
  cfar_detect: {source: unseen_radio.py, inputs: {cells: "u12[19]", scale: u5}}
  cordic_polar: {source: unseen_radio.py, inputs: {i: s12, q: s12}, stages: 5}
  farrow_resampler: {source: unseen_radio.py, inputs: {x: "s12[4]", mu: u6}}
  fft_radix8: {source: unseen_radio.py, inputs: {re: "s12[8]", im: "s12[8]"}, stages: 3}
  beam_steer: {source: unseen_radio.py, inputs: {x: "s10[2,3]", w: "s7[2,3]"}}
  predistorter: {source: unseen_radio.py, inputs: {iq: "s11[2]"}}
  ordered_dither: {source: unseen_imaging.py, inputs: {rgb: "u8[3]", x: u2, y: u2}}
  uniform_lbp: {source: unseen_imaging.py, inputs: {window: "u8[3,3]"}}
  tmds_encode: {source: unseen_imaging.py, inputs: {pixel: u8, disparity: s4}}
  paeth_filter: {source: unseen_imaging.py, inputs: {pixel: u8, left: u8, above: u8, corner: u8}}
  sobel_direction: {source: unseen_imaging.py, inputs: {window: "u8[3,3]"}, stages: 2}
  srgb_gamma: {source: unseen_imaging.py, inputs: {linear: u12}}
  ycbcr_to_rgb: {source: unseen_imaging.py, inputs: {ycc: "u10[3]"}, stages: 2}
  dead_pixel_fix: {source: unseen_imaging.py, inputs: {window: "u10[3,3]", margin: u6}}
  alpha_blend: {source: unseen_imaging.py, inputs: {front: "u8[3]", back: "u8[3]", alpha: u8}}
  fast_corner: {source: unseen_imaging.py, inputs: {ring: "u8[16]", centre: u8, threshold: u6}}
  bc1_texel: {source: unseen_imaging.py, inputs: {colours: "u16[2]", indices: u32, texel: u4}}
  deblock_edge: {source: unseen_imaging.py, inputs: {p: "u8[3]", q: "u8[3]", alpha: u8, beta: u5, limit: u5}}
  satd_cost: {source: unseen_imaging.py, inputs: {block: "u8[4,4]", prediction: "u8[4,4]"}, stages: 3}
  harris_response: {source: unseen_imaging.py, inputs: {gx: "s5[3,3]", gy: "s5[3,3]"}, stages: 4}
  stereo_path_cost: {source: unseen_imaging.py, inputs: {left: u24, right: "u24[16]", previous: "u6[16]"}}
  gps_code_step: {source: unseen_coding.py, inputs: {g1: u10, g2: u10, taps: "u4[2]"}}
  speck_round: {source: unseen_coding.py, inputs: {x: u32, y: u32, key: u32}}
  golay_encode: {source: unseen_coding.py, inputs: {data: "u12[2]"}}
  secded_correct: {source: unseen_coding.py, inputs: {data: u32, check: u7}, stages: 1}
  present_round: {source: unseen_coding.py, inputs: {state: u64, key: u64}}
  ldpc_check_node: {source: unseen_coding.py, inputs: {messages: "s5[7]"}}
  crc32_word: {source: unseen_coding.py, inputs: {crc: u32, data: u32}}
  aes_column: {source: unseen_coding.py, inputs: {column: "u8[4]", key: "u8[4]"}, stages: 1}
  sha256_round: {source: unseen_coding.py, inputs: {state: "u32[8]", word: u32, constant: u32}}
  kyber_butterfly: {source: unseen_coding.py, inputs: {a: u12, b: u12, twiddle: u12}, stages: 4}
  viterbi_step: {source: unseen_coding.py, inputs: {metrics: "u8[16]", soft: "u3[2]"}}
  bch_decode: {source: unseen_coding.py, inputs: {word: u31}}
  polar_decode: {source: unseen_coding.py, inputs: {llr: "s5[16]"}}
  chacha_quarter_rounds: {source: unseen_coding.py, inputs: {state: "u32[4,4]"}, stages: 2}
  keccak200_rounds: {source: unseen_coding.py, inputs: {lanes: "u8[5,5]", constants: "u8[3]"}}
  bcd_add: {source: unseen_arithmetic.py, inputs: {a: "u4[4]", b: "u4[4]", carry: u1}}
  binary_to_decimal: {source: unseen_arithmetic.py, inputs: {x: u12}}
  fp8_multiply: {source: unseen_arithmetic.py, inputs: {a: u8, b: u8}}
  float_min_max: {source: unseen_arithmetic.py, inputs: {a: u32, b: u32, maximum: u1}}
  posit_decode: {source: unseen_arithmetic.py, inputs: {x: u16}}
  int_to_float: {source: unseen_arithmetic.py, inputs: {x: s32}, stages: 2}
  log_domain_add: {source: unseen_arithmetic.py, inputs: {a: s12, b: s12}}
  half_add: {source: unseen_arithmetic.py, inputs: {a: u16, b: u16}, stages: 3}
  square_root: {source: unseen_arithmetic.py, inputs: {x: u24}}
  packed_saturating_add: {source: unseen_arithmetic.py, inputs: {a: u32, b: u32, halves: u1, subtract: u1}}
  signed_divide: {source: unseen_arithmetic.py, inputs: {a: s16, b: s16}, stages: 5}
  newton_reciprocal: {source: unseen_arithmetic.py, inputs: {mantissa: u15}}
  block_float_dot: {source: unseen_arithmetic.py, inputs: {a: "u4[32]", b: "u4[32]", scales: "u8[2]"}}
  multiply_high: {source: unseen_arithmetic.py, inputs: {a: u32, b: u32, op: u2}, stages: 3}
  exp2_polynomial: {source: unseen_arithmetic.py, inputs: {x: u20}}
  round_robin: {source: unseen_control.py, inputs: {requests: u12, last: u4}}
  load_align: {source: unseen_control.py, inputs: {word: u32, address: u2, size: u2, unsigned: u1}}
  fifo_flags: {source: unseen_control.py, inputs: {write: u10, read_gray: u10, push: u1}}
  mesh_router: {source: unseen_control.py, inputs: {flits: "u128[5]", valid: "u1[5]", here: "u3[2]", turn: "u3[5]"}}
  burst_address: {source: unseen_control.py, inputs: {address: u12, size: u2, length: u4, kind: u2}}
  cache_lookup: {source: unseen_control.py, inputs: {tag: u20, tags: "u20[4]", valid: "u1[4]", plru: u3}, stages: 1}
  operand_bypass: {source: unseen_control.py, inputs: {sources: "u5[2]", values: "u32[2]", targets: "u5[3]", results: "u32[3]", loading: u1}}
  space_vector_pwm: {source: unseen_control.py, inputs: {alpha: s12, beta: s12, counter: u12}}
  pid_step: {source: unseen_control.py, inputs: {target: s12, measured: s12, previous: s12, integral: s24, gains: "u8[3]"}, stages: 2}
  shifter_operand: {source: unseen_control.py, inputs: {value: u32, amount: u5, kind: u2, carry: u1}}
  interrupt_select: {source: unseen_control.py, inputs: {pending: u32, enabled: u32, priorities: "u3[32]", threshold: u3}}
  tlb_translate: {source: unseen_control.py, inputs: {address: u32, asid: u9, pages: "u20[16]", frames: "u22[16]", owners: "u9[16]", flags: "u3[16]"}, stages: 1}
  register_rename: {source: unseen_control.py, inputs: {table: "u6[32]", sources: "u5[2,2]", targets: "u5[2]", free: "u6[2]"}}
  park_transform: {source: unseen_control.py, inputs: {a: s12, b: s12, angle: u8}, stages: 4}
  vector_compress: {source: unseen_control.py, inputs: {lanes: "u32[8]", mask: "u1[8]"}}
  nat_checksum: {source: unseen_network.py, inputs: {checksum: u16, old: "u16[2]", new: "u16[2]"}}
  mac_filter: {source: unseen_network.py, inputs: {destination: u48, station: u48, vlan: u12, promiscuous: u1}}
  sequence_check: {source: unseen_network.py, inputs: {sequence: u32, length: u14, expected: u32, window: u16}}
  three_colour_meter: {source: unseen_network.py, inputs: {buckets: "u16[2]", elapsed: u10, length: u14}}
  scramble_block: {source: unseen_network.py, inputs: {data: u64, state: u58}}
  toeplitz_queue: {source: unseen_network.py, inputs: {flow: "u32[3]"}}
  access_list: {source: unseen_network.py, inputs: {source: u32, destination: u32, port: u16, protocol: u8}, stages: 2}
  header_parse: {source: unseen_network.py, inputs: {frame: "u16[23]"}}
  murmur_bucket: {source: unseen_network.py, inputs: {key: u32}, stages: 5}
  stream_realign: {source: unseen_network.py, inputs: {held: "u8[16]", beat: "u8[16]", offset: u4, length: u5}}
  parse_price: {source: unseen_network.py, inputs: {text: "u8[8]"}}
  book_insert: {source: unseen_network.py, inputs: {prices: "u20[16]", sizes: "u16[16]", price: u20, size: u16}, stages: 1}
  risk_check: {source: unseen_network.py, inputs: {price: u20, quantity: u12, sell: u1, reference: u20, position: s18, credit: u32}, stages: 2}
  microprice: {source: unseen_network.py, inputs: {bid: u20, ask: u20, bid_size: u14, ask_size: u14}}
  ptp_tick: {source: unseen_network.py, inputs: {seconds: u32, nanoseconds: u38, increment: u12}}
