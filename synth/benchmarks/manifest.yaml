# The designs that `alkaid calibrate` measures. It supplies the device.
workspace: {}
defaults: {device: device.yaml}

kernels:
  add_narrow: {source: circuits.py, function: add, inputs: {x: "u6[2,8]"}}
  add_wide: {source: circuits.py, function: add, inputs: {x: "s32[2,2]"}}
  subtract_words: {source: circuits.py, function: subtract, inputs: {x: "s14[2,4]"}}
  total_bits: {source: circuits.py, function: total, inputs: {x: "u1[48,2]"}}
  total_bytes: {source: circuits.py, function: total, inputs: {x: "u8[12]"}}
  total_signed: {source: circuits.py, function: total, inputs: {x: "s13[7]"}, stages: 2}
  running: {source: circuits.py, function: running_total, inputs: {x: "s9[8]"}}
  matrix_small: {source: circuits.py, function: matrix, inputs: {x: "s6[5]"}, params: {columns: 4, limit: 15}}
  matrix_ternary: {source: circuits.py, function: matrix, inputs: {x: "u4[12]"}, params: {columns: 6, limit: 1}, stages: 2}
  matrix_bytes: {source: circuits.py, function: matrix, inputs: {x: "s8[6]"}, params: {columns: 5, limit: 100}, stages: 3}
  matrix_wide: {source: circuits.py, function: matrix, inputs: {x: "u14[3]"}, params: {columns: 3, limit: 2000}}
  network_wrap: {source: circuits.py, function: network, inputs: {x: "s5[6]"}, params: {width: 5, bits: 4, overflow: WRAP}}
  network_saturate: {source: circuits.py, function: network, inputs: {x: "u4[8]"}, params: {width: 6, bits: 3, overflow: SAT}, stages: 4}
  network_bytes: {source: circuits.py, function: network, inputs: {x: "s8[4]"}, params: {width: 4, bits: 7, overflow: SAT}, stages: 2}
  product_nibbles: {source: circuits.py, function: product, inputs: {x: "u4[2,4]"}}
  product_bytes: {source: circuits.py, function: product, inputs: {x: "s8[2]"}}
  product_wide: {source: circuits.py, function: product, inputs: {x: "u14[2]"}}
  dot_small: {source: circuits.py, function: dot, inputs: {x: "s5[2,4]"}, stages: 2}
  energy_small: {source: circuits.py, function: energy, inputs: {x: "u6[2,3]"}}
  polynomial_bytes: {source: circuits.py, function: polynomial, inputs: {x: "s8[3]"}, stages: 3}
  compare_narrow: {source: circuits.py, function: compare, inputs: {x: "u5[3,8]"}}
  compare_wide: {source: circuits.py, function: compare, inputs: {x: "s20[3,3]"}}
  thresholds_bytes: {source: circuits.py, function: thresholds, inputs: {x: "u8[6]"}, params: {limit: 250}}
  thresholds_wide: {source: circuits.py, function: thresholds, inputs: {x: "u16[4]"}, params: {limit: 60000}, stages: 2}
  largest_narrow: {source: circuits.py, function: largest, inputs: {x: "u4[9]"}}
  largest_wide: {source: circuits.py, function: largest, inputs: {x: "s12[6]"}, stages: 3}
  order_narrow: {source: circuits.py, function: order, inputs: {x: "u5[6]"}, stages: 2}
  order_wide: {source: circuits.py, function: order, inputs: {x: "s10[5]"}}
  distance_bytes: {source: circuits.py, function: distance, inputs: {x: "s8[2,4]"}, stages: 2}
  saturate_words: {source: circuits.py, function: saturate, inputs: {x: "s10[2,4]"}, params: {limit: 300}}
  select_bytes: {source: circuits.py, function: select, inputs: {x: "u8[16]", index: "u4[2]"}}
  shift_words: {source: circuits.py, function: shift, inputs: {x: "u12[2,2]", places: "u3[2]"}}
  gated: {source: circuits.py, function: gated_total, inputs: {x: "u7[3,8]"}, stages: 2}
  branches_bytes: {source: circuits.py, function: branches, inputs: {x: "u8[8]"}}
  gates_shallow: {source: circuits.py, function: gates, inputs: {x: "u8[8]"}, params: {rounds: 2}}
  gates_deep: {source: circuits.py, function: gates, inputs: {x: "u5[9]"}, params: {rounds: 5}, stages: 2}
  parity_bytes: {source: circuits.py, function: parity, inputs: {x: "u8[7]"}}
  remainders_short: {source: circuits.py, function: remainders, inputs: {x: "u10[2]"}, params: {steps: 4}}
  remainders_staged: {source: circuits.py, function: remainders, inputs: {x: "u12[2]"}, params: {steps: 6}, stages: 6}
  steer_words: {source: circuits.py, function: steer, inputs: {x: "s10[3]"}, params: {steps: 4}, stages: 4}
  divide_bytes: {source: circuits.py, function: divide, inputs: {x: "u7[2]"}}
  table_small: {source: circuits.py, function: random_table, inputs: {x: "u5[4]"}, params: {entries: 32}}
  table_large: {source: circuits.py, function: random_table, inputs: {x: "u8"}, params: {entries: 256}}
  tanh_bytes: {source: circuits.py, function: smooth_table, inputs: {x: "fixed<8,3>[2]"}, params: {bits: 7}}
  tanh_wide: {source: circuits.py, function: smooth_table, inputs: {x: "fixed<10,3>"}, params: {bits: 8}}
  tables_summed: {source: circuits.py, function: tables_and_sums, inputs: {x: "fixed<6,3>[2,3]"}, stages: 2}
  windows_flat: {source: circuits.py, function: windows, inputs: {x: "u7[2,4]"}, params: {limit: 21}}
  windows_staged: {source: circuits.py, function: windows, inputs: {x: "u5[2,6]"}, params: {limit: 6}, stages: 3}
  sums_narrow: {source: circuits.py, function: smallest_sums, inputs: {x: "u4[3,5]"}}
  sums_staged: {source: circuits.py, function: smallest_sums, inputs: {x: "u9[3,3]"}, stages: 3}
  peaks_narrow: {source: circuits.py, function: peaks, inputs: {x: "u5[10]"}, stages: 1}
  peaks_wide: {source: circuits.py, function: peaks, inputs: {x: "s11[6]"}}
  votes_bits: {source: circuits.py, function: votes, inputs: {x: "u1[24]"}}
  first_bits: {source: circuits.py, function: first_set, inputs: {x: "u1[12]", values: "u6[12]"}}
  scaled_flat: {source: circuits.py, function: scaled, inputs: {x: "u6[2,2]"}}
  scaled_staged: {source: circuits.py, function: scaled, inputs: {x: "u8[2]"}, stages: 3}
  order_bytes: {source: circuits.py, function: order, inputs: {x: "u8[7]"}, stages: 3}
  order_flat: {source: circuits.py, function: order, inputs: {x: "u6[5]"}}
  largest_staged: {source: circuits.py, function: largest, inputs: {x: "u6[12]"}, stages: 4}
  steer_flat: {source: circuits.py, function: steer, inputs: {x: "s9[3]"}, params: {steps: 4}}
  divide_wide: {source: circuits.py, function: divide, inputs: {x: "u11[2]"}}
  saturate_staged: {source: circuits.py, function: saturate, inputs: {x: "u7[2,5]"}, params: {limit: 99}, stages: 6}
  matrix_large: {source: circuits.py, function: matrix, inputs: {x: "s7[14]"}, params: {columns: 10, limit: 40}, stages: 3}
  order_large: {source: circuits.py, function: order, inputs: {x: "u9[13]"}, stages: 3}
  network_large: {source: circuits.py, function: network, inputs: {x: "s6[12]"}, params: {width: 10, bits: 5, overflow: SAT}}
