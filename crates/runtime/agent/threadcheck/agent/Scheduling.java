package threadcheck.agent;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import threadcheck.runtime.Owners;
import threadcheck.runtime.Protocols;
import threadcheck.scheduler.Explorer;
import threadcheck.scheduler.FreshLoader;
import threadcheck.scheduler.Role;
import threadcheck.scheduler.Silence;
import threadcheck.scheduler.Sites;

/** Gives the events to the scheduler. The JDK's core has its hooks already, from the patch. */
final class Scheduling extends Observer {
    private final Servers servers;
    private final Setup setup;
    /** The classes of a program that each schedule loads again, by their original bytes. */
    private final Map<ByteBuffer, byte[]> reloaded = new ConcurrentHashMap<>();

    Scheduling(Servers servers, Setup setup) {
        this.servers = servers;
        this.setup = setup;
    }

    /** A library that runs unscheduled leaves a gap in the search. */
    @Override
    boolean needsEveryLibrary() {
        return true;
    }

    /** The runtime gets no hooks if the transformer loads it, and the class path's loader is sure to find it. */
    @Override
    boolean loadsRuntimeLater(ClassLoader source) {
        return source == ClassLoader.getSystemClassLoader();
    }

    @Override
    boolean start() throws IOException {
        try {
            Explorer.open();
        } catch (ReflectiveOperationException unsupported) {
            throw new IOException(unsupported);
        }
        Sites.addPatched(Files.readAllBytes(Paths.get(setup.patchedSites)));
        Server server = servers.take();
        try {
            // This loads what the transformer needs, which it could not do while it is called for one of those classes.
            Request first = new Request(null, Locations.NOWHERE, new byte[0]);
            first.role = Request.Role.JDK;
            server.rewrite(first, 0);
        } finally {
            servers.giveBack(server);
        }
        isOn = true;
        // These have steps. The transformer would load them itself, and a class that it loads gets no hooks.
        Protocols.class.getName();
        Owners.class.getName();
        return true;
    }

    @Override
    void enter() {
        Silence.beginUnscheduled();
    }

    @Override
    void leave() {
        Silence.endUnscheduled();
    }

    @Override
    boolean seesJdkClass(String name) {
        // From Java 9 on, this package is outside `java.base`.
        return name.equals("sun/misc/Unsafe")
                || !setup.patchedPackages.contains(name.substring(0, Math.max(0, name.lastIndexOf('/'))));
    }

    @Override
    int nextSite() {
        return Sites.next();
    }

    @Override
    boolean add(Request request, Server.Answer answer, int firstSite) {
        Role role = answer.isOwn ? Role.OWN : Role.ofLibrary(answer.name);
        if (request.role == Request.Role.JDK || request.place.name.startsWith("jrt:")) {
            role = Role.JDK;
        } else {
            role = request.role == Request.Role.FRAMEWORK ? Role.FRAMEWORK : role;
            Sites.setRole(answer.name, role);
        }
        if (answer.sites.length > 0 && !Sites.add(firstSite, answer.sites, request.definer, role)) {
            return false;
        } else if (request.definer instanceof FreshLoader) {
            reloaded.put(ByteBuffer.wrap(request.bytes), answer.bytes == null ? request.bytes : answer.bytes);
        }
        return true;
    }

    @Override
    void missesEvents() {
        // The reason that the transformer gives makes the search unknown.
    }

    @Override
    byte[] known(Request request) {
        return request.definer instanceof FreshLoader ? reloaded.get(ByteBuffer.wrap(request.bytes)) : null;
    }

    @Override
    ClassLoader standIn(ClassLoader source) {
        return source instanceof FreshLoader ? ClassLoader.getSystemClassLoader() : source;
    }
}
