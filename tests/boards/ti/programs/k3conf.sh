#!/bin/sh
# Stands in for `k3conf dump processor`.
if [ "$*" != "dump processor" ]; then
    echo "Invalid argument $*" >&2
    exit 1
fi
read -r hertz <"$NPUSCOPE_SYSROOT/run/stand-in/c7x-hz"

rule() {
    echo '|-----------------------------------------------------------------------------------------|'
}
row() {
    printf '| %5s     | %7s      | %-20s | %-15s | %-19s |\n' "$@"
}

rule
echo '| VERSION INFO                                                                            |'
rule
printf '| %-6s | %-78s |\n' K3CONF '(version 0.3-nogit)' SoC "$STAND_IN_SOC SR1.0" SYSFW 'ABI: 4.0'
rule
echo
rule
echo '| Device ID | Processor ID | Processor Name       | Processor State | Processor Frequency |'
rule
if [ "$STAND_IN_SOC" = am62a ]; then
    row 135 32 A53SS0_CORE_0 DEVICE_STATE_ON 1400000000
    row 208 4 C7X256V0_C7XV_CORE_0 DEVICE_STATE_ON "$hertz"
    row 9 3 MCU_R5FSS0_CORE0 DEVICE_STATE_ON 800000000
else
    row 202 32 A72SS0_CORE0 DEVICE_STATE_ON 1400000000
    row 142 3 C66SS0_CORE0 DEVICE_STATE_ON 1350000000
    row 15 48 C71SS0 DEVICE_STATE_ON "$hertz"
    row 250 1 MCU_R5FSS0_CORE0 DEVICE_STATE_OFF 900000000
fi
rule
