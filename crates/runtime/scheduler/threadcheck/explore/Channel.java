package threadcheck.explore;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Talks to threadcheck: lists of byte strings come in on stdin, and lines of JSON go out. */
final class Channel {
    private static final DataInputStream IN =
            new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    private static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out));
    private static final BlockingQueue<Message> JOBS = new LinkedBlockingQueue<>();

    private Channel() {}

    static final class Message {
        private final Deque<byte[]> parts = new ArrayDeque<>();

        byte[] bytes() {
            return parts.remove();
        }

        String text() {
            return new String(bytes(), StandardCharsets.UTF_8);
        }

        int number() {
            return Integer.parseInt(text());
        }

        /** A count, and that many texts. */
        String[] texts() {
            String[] texts = new String[number()];
            for (int at = 0; at < texts.length; at++) {
                texts[at] = text();
            }
            return texts;
        }

        int[] numbers() {
            IntBuffer buffer = ByteBuffer.wrap(bytes()).asIntBuffer();
            int[] numbers = new int[buffer.remaining()];
            buffer.get(numbers);
            return numbers;
        }
    }

    /** The end of stdin means that threadcheck has gone, however it ended. */
    static void listen() {
        Thread listener = new Thread(Thread.currentThread().getThreadGroup().getParent(), "threadcheck-channel") {
            @Override
            public void run() {
                try {
                    while (true) {
                        Message message = new Message();
                        for (int count = IN.readInt(); count > 0; count--) {
                            message.parts.add(new byte[IN.readInt()]);
                            IN.readFully(message.parts.getLast());
                        }
                        JOBS.add(message);
                    }
                } catch (IOException gone) {
                    Runtime.getRuntime().halt(1);
                }
            }
        };
        listener.setDaemon(true);
        listener.start();
    }

    static Message next() throws InterruptedException {
        return JOBS.take();
    }

    /** The JVM writes warnings to stdout too, so each line is marked. */
    static void send(Object content) {
        StringBuilder line = new StringBuilder("\nthreadcheck ");
        write(content, line);
        byte[] bytes = line.append('\n').toString().getBytes(StandardCharsets.UTF_8);
        OUT.write(bytes, 0, bytes.length);
    }

    private static void write(Object value, StringBuilder json) {
        if (value instanceof Map) {
            json.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(entry.getKey(), separated(json));
                write(entry.getValue(), json.append(':'));
            }
            json.append('}');
        } else if (value instanceof Iterable) {
            json.append('[');
            for (Object element : (Iterable<?>) value) {
                write(element, separated(json));
            }
            json.append(']');
        } else if (value instanceof String) {
            // UTF-8 has no lone surrogate, which JSON's readers refuse, so the encoder replaces it.
            json.append('"');
            for (char c : ((String) value).toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') {
                    json.append("\\u").append(Integer.toHexString(0x10000 + c), 1, 5);
                } else {
                    json.append(c);
                }
            }
            json.append('"');
        } else {
            json.append(value);
        }
    }

    private static StringBuilder separated(StringBuilder json) {
        char last = json.charAt(json.length() - 1);
        return last == '{' || last == '[' ? json : json.append(',');
    }
}
