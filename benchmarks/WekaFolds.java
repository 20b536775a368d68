import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.core.Instances;

/**
 * Cross-validates Weka's learners on request, so that one warm JVM serves a whole benchmark.
 * Reads lines of "CLASS FILE.arff" and answers each with "[CPU seconds, predictions in test order]".
 * Only this thread is timed: Weka is not charged for compilation or garbage collection.
 */
public class WekaFolds {
    public static void main(String[] arguments) throws Exception {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] request = line.split(" ", 2);
            Class<?> kind = Class.forName("weka.classifiers." + request[0]);
            Instances data;
            try (FileReader file = new FileReader(request[1])) {
                data = new Instances(file);
            }
            data.setClassIndex(data.numAttributes() - 1);

            double[] answer = new double[1 + data.numInstances()];
            long start = clock.getCurrentThreadCpuTime();
            Random random = new Random(1);
            data.randomize(random);
            for (int fold = 0, next = 1; fold < 10; fold++) {
                Classifier learner = (Classifier) kind.getConstructor().newInstance();
                learner.buildClassifier(data.trainCV(10, fold, random));
                Instances test = data.testCV(10, fold);
                for (int row = 0; row < test.numInstances(); row++) {
                    answer[next++] = learner.classifyInstance(test.instance(row));
                }
            }
            answer[0] = (clock.getCurrentThreadCpuTime() - start) / 1e9;
            System.out.println(Arrays.toString(answer));
        }
    }
}
