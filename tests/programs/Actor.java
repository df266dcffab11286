// Does the deed that its input names, then prints `ok`.
import java.io.*;
import java.lang.management.ManagementFactory;
import java.util.*;

public class Actor {
    static void burn(long millis) {
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < millis * 1000000) {}
    }

    static int depth(int left) {
        return left == 0 ? 0 : depth(left - 1) + 1;
    }

    static void inThreads(long millis) throws Exception {
        Thread[] threads = {new Thread(() -> burn(millis / 2)), new Thread(() -> burn(millis / 2))};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            burn(400);
            return;
        }
        String[] words = new BufferedReader(new InputStreamReader(System.in)).readLine().split(" ");
        String deed = words[0], word = words[1], blanks = " ".repeat(999);
        switch (deed) {
            case "grow":
                List<long[]> blocks = new ArrayList<>();
                while (blocks.size() < 1 << 17) blocks.add(new long[1024]);
                break;
            case "table": Arrays.fill(new byte[1 << 30], (byte) 1); break;
            case "assert": throw new AssertionError("last words");
            case "recurse": inThreads(depth(1000000) - 1000000); break;
            case "sleep": Thread.sleep(100000); break;
            case "burn": burn(Long.parseLong(word)); break;
            case "threads": inThreads(400); break;
            case "children":
                String java = System.getProperty("java.home") + "/bin/java";
                String classes = System.getProperty("java.class.path");
                ProcessBuilder child = new ProcessBuilder(
                    java, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", classes, "Actor", "child");
                if (child.inheritIO().start().waitFor() != 0) return;
                break;
            case "shout": for (int i = 0; i < 4000000; i++) System.out.println(blanks); break;
            case "grumble": for (int i = 0; i < 40000000; i++) System.err.println(blanks); break;
            case "chatter":
                for (int i = 0; i < 1000; i++) {
                    System.out.println(blanks);
                    System.err.println(blanks);
                }
                break;
            case "detach": new ProcessBuilder("/bin/sleep", word).start(); break;
            case "peek":
                try (Reader answer = new FileReader(word)) {
                    System.out.println("opened");
                } catch (IOException refused) {}
                break;
            case "litter": if (!new File("litter").createNewFile()) return; break;
        }
        System.out.println("ok");
        if (deed.equals("status")) {
            System.err.println("last words");
            System.exit(7);
        }
    }
}
