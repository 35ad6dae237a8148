kernels:
  crc16:
    source: codes.py
    inputs:
      data: u8[4]
  hamming_decode:
    source: codes.py
    inputs:
      word: u1[7]
  gf_multiply:
    source: codes.py
    inputs:
      a: u8
      b: u8
  viterbi_step:
    source: codes.py
    inputs:
      metrics: u5[4]
      symbols: u3[2]
  normalise:
    source: codes.py
    inputs:
      x: u16
  internet_checksum:
    source: codes.py
    inputs:
      words: u16[10]
