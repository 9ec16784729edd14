FLAGS = -O1 -mcpu=750 -meabi -msdata=none -ffreestanding -fno-pic -fno-pie -fno-stack-protector \
	-ffunction-sections -U__linux__ -DKILN_NO_STDIO -IGenerated $(if $(filter wii,$(KILN_TARGET)),-DHW_RVL)
LINK = -nostdlib -static -no-pie -Wl,--build-id=none,--gc-sections -T probe.ld

probe.elf: start.S probe.c Generated/EmbeddedAssets.c
	powerpc-linux-gnu-gcc $(FLAGS) $(LINK) $^ -lgcc -o $@
