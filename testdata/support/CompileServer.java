import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import javax.tools.ToolProvider;

/**
 * Runs javac for each line of input, whose arguments are separated by NUL. The answer is one line
 * with the exit code and the messages, whose own lines are separated by NUL too.
 */
public final class CompileServer {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            int code = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, line.split("\0"));
            System.out.println(code + " " + messages.toString().replaceAll("\\R", "\0"));
        }
    }
}
