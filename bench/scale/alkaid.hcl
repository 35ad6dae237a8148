# Each kernel at 10^5, 10^6 and 10^7 operations.
workspace {}

kernel "loop" {
  for_each = { e5 = 100000, e6 = 1000000, e7 = 10000000 }
  source   = "large.py"
  inputs   = { x = "u12[16]" }
  params   = { operations = each.value }
}

kernel "arrays" {
  for_each = { e5 = 14300, e6 = 143000, e7 = 1430000 }
  source   = "large.py"
  inputs   = { x = "u8[${each.value}]" }
}

kernel "stencil" {
  for_each = { e5 = 77, e6 = 238, e7 = 748 }
  source   = "large.py"
  inputs   = { x = "u8[${each.value},${each.value}]" }
}
