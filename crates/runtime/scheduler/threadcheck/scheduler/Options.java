package threadcheck.scheduler;

import java.net.URL;

/** What a search is asked to do. The package {@code threadcheck.explore} fills it in. */
public final class Options {
    /** The program, which runs on a new thread named {@code main} for each schedule. */
    public interface Program {
        /** Finds its classes through the loader. */
        void run(ClassLoader loader) throws Throwable;
    }

    /** What is run. */
    public Program program;
    /** Where its classes are. */
    public URL[] path;
    /** Whether it is a JUnit test, which does not wait for the threads that it leaves. */
    public boolean isTest;
    /** See {@link Facts}. */
    public String[] facts;
    /** Which of the fixed sets of random numbers and times of day it gets. */
    public int variant;

    /** Whether the complete search uses sleep sets. */
    public boolean hasSleepSets;
    /** Whether it uses dynamic partial-order reduction. */
    public boolean isDynamic;
    /** Whether a call on a lock, a latch or a semaphore is one step. */
    public boolean hasAtomicLocks;
    /** Whether a pool's bookkeeping is one step from wait to wait. */
    public boolean hasAtomicChores;
    /** Whether each plain access in own code is a scheduling point, racy or not. */
    public boolean stopsAtEveryAccess;
    /** Whether what the program prints is kept. */
    public boolean outputs;
    /** Whether data races are findings. */
    public boolean races;
    /** Whether a finding is put into words, which is slow. */
    public boolean explains;
    /** Whether a debugger may hold the program up, which then prints as it does by itself. */
    public boolean isDebugged;
    /** A longer schedule is given up. */
    public int mostSteps;
    /** See {@link Timeout}. */
    public long longTimeoutNanos;
    /** This shard's number, from 0. */
    public int shard;
    /** How many there are. */
    public int shards;

    /** No schedule starts after this many, or after {@link #sliceEnd}. */
    public int mostSchedules;
    /** As {@code System.nanoTime} has it. */
    public long sliceEnd;
    /** A schedule that is still running then is given up. */
    public long deadline;

    /** All is unset. */
    public Options() {}
}
