kernels:
  nearest_centroid:
    source: classify.py
    inputs:
      points: u6[3,2]
  perceptron:
    source: classify.py
    inputs:
      x: fixed<8,4>[4]
  softmax:
    source: classify.py
    inputs:
      scores: fixed<6,4>[4]
