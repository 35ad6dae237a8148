defaults {
  stages = 2
}

kernel "sobel" {
  source = "pixels.py"
  inputs = { tile = "u8[4,4]" }
}

kernel "median_filter" {
  source = "pixels.py"
  inputs = { tile = "u6[3,3]" }
}

kernel "dct8x8" {
  source = "pixels.py"
  inputs = { block = "u8[8,8]" }
}

kernel "rgb_to_ycbcr" {
  source = "pixels.py"
  inputs = { rgb = "u8[2,3]" }
}

kernel "gamma_correct" {
  source = "pixels.py"
  inputs = { pixels = "u8[3]" }
}

kernel "block_match" {
  source = "pixels.py"
  inputs = { block = "u6[2,2]", area = "u6[4,4]" }
}

kernel "game_of_life" {
  source = "pixels.py"
  inputs = { cells = "u1[6,6]" }
}

kernel "stretch_contrast" {
  source = "pixels.py"
  inputs = { pixels = "u6[4]" }
}
