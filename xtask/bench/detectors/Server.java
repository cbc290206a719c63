package detectors;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Embedded Tomcat on the loopback address, with client threads that ask it for pages. */
public final class Server {
    private static final int REQUESTS = 1_000;

    private static final class Table extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int rows = Integer.parseInt(request.getParameter("rows"));
            if (rows % 10 == 0) {
                request.getSession().setAttribute("rows", rows);
            }
            response.setContentType("text/html;charset=UTF-8");
            PrintWriter page = response.getWriter();
            for (int row = 0; row < rows; row++) {
                page.println("<tr><td>" + row + "</td><td>" + request.getRequestURI() + "</td></tr>");
            }
        }
    }

    private Server() {}

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(args[0] + ".tomcat");
        tomcat.setPort(0);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", Workload.LOOPBACK);
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "table", new Table()).addMapping("/*");
        tomcat.start();
        try {
            Workload.sumOver(Workload.THREADS, thread -> browse(connector.getLocalPort(), thread));
            Workload.expect("sessions", Workload.THREADS * REQUESTS / 10, context.getManager().getActiveSessions());
            Workload.recordLiveHeap(args[0], tomcat);
        } finally {
            tomcat.stop();
            tomcat.destroy();
        }
    }

    private static long browse(int port, int thread) throws IOException {
        for (int count = 0; count < REQUESTS; count++) {
            int rows = 1 + count % 50;
            URI page = URI.create("http://" + Workload.LOOPBACK + ":" + port + "/client/" + thread + "?rows=" + rows);
            try (InputStream body = page.toURL().openStream()) {
                Workload.expect("rows", rows, new String(body.readAllBytes(), StandardCharsets.UTF_8).lines().count());
            }
        }
        return REQUESTS;
    }
}
