-- Models of the two cells of AMD's UNISIM library that emitted VHDL uses.

library ieee;
use ieee.std_logic_1164.all;

package vcomponents is
  component LUT6_2
    generic (INIT : bit_vector(63 downto 0));
    port (O5, O6 : out std_ulogic; I0, I1, I2, I3, I4, I5 : in std_ulogic);
  end component;
  component CARRY8
    port (CO, O : out std_logic_vector(7 downto 0); CI, CI_TOP : in std_ulogic; DI, S : in std_logic_vector(7 downto 0));
  end component;
end package;

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity LUT6_2 is
  generic (INIT : bit_vector(63 downto 0));
  port (O5, O6 : out std_ulogic; I0, I1, I2, I3, I4, I5 : in std_ulogic);
end entity;

architecture model of LUT6_2 is
begin
  process (all)
    variable index : unsigned(5 downto 0);
  begin
    index := (I5, I4, I3, I2, I1, I0);
    if is_x(index) then
      O5 <= 'X';
      O6 <= 'X';
    else
      O5 <= to_stdulogic(INIT(to_integer(index(4 downto 0))));
      O6 <= to_stdulogic(INIT(to_integer(index)));
    end if;
  end process;
end architecture;

library ieee;
use ieee.std_logic_1164.all;

-- As one chain of eight, which leaves CI_TOP unused.
entity CARRY8 is
  port (CO, O : out std_logic_vector(7 downto 0); CI, CI_TOP : in std_ulogic; DI, S : in std_logic_vector(7 downto 0));
end entity;

architecture model of CARRY8 is
begin
  process (all)
    variable carry : std_ulogic;
  begin
    carry := CI;
    for i in 0 to 7 loop
      O(i) <= S(i) xor carry;
      carry := (S(i) and carry) or (not S(i) and DI(i));
      CO(i) <= carry;
    end loop;
  end process;
end architecture;
