package threadcheck.scheduler;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Locale;

/**
 * Stands in for {@code System.out} and {@code System.err}. Printing is one step, which changes nothing but the output.
 */
final class Console extends PrintStream {
    private final boolean isOut;

    Console(boolean isOut) {
        super(new FileOutputStream(FileDescriptor.err), true);
        this.isOut = isOut;
    }

    private void show(String text) {
        Actor me = Actor.current();
        if (me == null || me.run.isOver) {
            return;
        }
        boolean isKept = isOut && me.run.options.outputs;
        if (me.run.isWatching) {
            Monitors.Monitor monitor = Monitors.of(me, this);
            Step step = monitor.holder == me
                    ? new Step(null, "prints") : new Monitors.Entry(null, "prints to", monitor, false);
            me.take(isKept ? step.on(me.location(this, Location.STATE), true) : step);
        }
        me.unscheduled++;
        if (isKept) {
            me.run.output.append(text);
            me.spins.effect();
            Initialisers.dependsOnSchedule(me);
        }
        if (me.run.options.isDebugged) {
            byte[] bytes = text.getBytes(Charset.defaultCharset());
            super.write(bytes, 0, bytes.length);
        }
        me.unscheduled--;
    }

    @Override
    public void write(int value) {
        show(String.valueOf((char) (value & 0xFF)));
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
        Silence.beginUnscheduled();
        String text;
        try {
            text = new String(bytes, start, length, Charset.defaultCharset());
        } finally {
            Silence.endUnscheduled();
        }
        show(text);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    @Override
    public PrintStream format(String format, Object... values) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, values);
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... values) {
        Actor me = Actor.watched();
        if (me != null) {
            me.run.assume(Assumption.PRINTING);
        }
        show(String.format(locale, format, values));
        return this;
    }

    @Override
    public void println() {
        show(System.lineSeparator());
    }

    @Override
    public void print(boolean value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(boolean value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(char value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(char value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(int value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(int value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(long value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(long value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(float value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(float value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(double value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(double value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(char[] value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(char[] value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(String value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(String value) {
        show(String.valueOf(value) + System.lineSeparator());
    }

    @Override
    public void print(Object value) {
        show(String.valueOf(value));
    }

    @Override
    public void println(Object value) {
        show(String.valueOf(value) + System.lineSeparator());
    }
}
