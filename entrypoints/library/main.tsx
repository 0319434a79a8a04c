import { Library } from '../../components/library/library';
import { mount } from '../../components/mount';

mount(<Library />);
