CFLAGS = -O2 -MMD

records: main.o librecords.a
	$(CC) $(LDFLAGS) $^ -o $@

librecords.a: load.o parse.o tag.o
	$(AR) rcs $@ $^

-include *.d
